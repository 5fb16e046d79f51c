"""Each kind of figure is a module here, imported only when it is drawn."""

import importlib
import io

from pathsweep.figures.selection import Selection

KINDS = {
    "graphs": "true beside inferred pathways",
    "records": "true against found stages along single records",
    "moves": "matrices of the moves between stages",
    "codes": "each stage's codes, weighted by TF-IDF",
    "scores": "each method's scores along each axis",
    "transitions": "the number of moves between stages along each axis",
    "ranks": "a critical-difference diagram of the methods",
    "losses": "loss curves",
    "criteria": "clustering criteria against AMI",
    "frequencies": "codes' rank-frequencies, and their divergence from real records",
    "landscape": "the STLO loss landscape; needs no store",
    "encodings": "UMAP of events' encodings, by stage",
    "modalities": "the same, by kind of treatment",
    "overview": "one task's codes, encodings and pathway together",
}
STORELESS = "landscape"
WIDTHS = {"column": 3.5, "page": 7.2}  # inches, as most journals have them


def draw(kind: str, selection: Selection | None, extension: str, width: str = "column") -> bytes:
    """The figure's file. Raises MissingData if the tasks lack what it shows."""
    import matplotlib.style

    from pathsweep.figures.style import SETTINGS, UNDATED, wrap_titles

    module = importlib.import_module(f"{__name__}.{kind}")
    content = io.BytesIO()
    size = {"figure.figsize": (WIDTHS[width], WIDTHS[width])}
    # Ticks are made as the file is written, so the settings must last until then.
    with matplotlib.style.context(SETTINGS | size, after_reset=True):
        figure = module.draw() if kind == STORELESS else module.draw(selection)
        wrap_titles(figure)
        figure.savefig(content, format=extension, metadata=UNDATED.get(extension))
    return content.getvalue()
