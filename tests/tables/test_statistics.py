"""The table command's statistics against pandas and SciPy, on the scores of a real sweep."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

JOB = """
graph.rule = "thresholded"
[data]
patients = 30
zipf = 1.1
[[method]]
name = "lda"
[[method]]
name = "random"
"""


# With GED's ties and AMI's lack of them, these sizes reach each way of finding the p-value.
@pytest.mark.parametrize("seeds", [8, 30, 60])
def test_tables_match_pandas_and_scipy(pathsweep, tmp_path, seeds):
    job, store = tmp_path / "job.toml", tmp_path / "store.h5"
    job.write_text(JOB)
    pathsweep("run", job, "--out", store, "--set", f"sweep.seed={list(range(seeds))}")

    def table(*options):
        text = pathsweep("table", store, "--format", "csv", *options).stdout
        return pd.read_csv(io.StringIO(text), float_precision="round_trip")

    tasks = table("--tasks").pivot(index="seed", columns="method")
    summary = table().set_index("method")
    compared = table("--compare", "lda,random").set_index("score")
    intervals = table("--spread", "interval").set_index("method")
    expected = stats.ttest_1samp(tasks["ami"]["lda"], 0).confidence_interval()
    assert list(intervals.loc["lda", ["ami_low", "ami_high"]]) == pytest.approx(list(expected))
    for score in ["ami", "ged_norm", "wlgk", "stages"]:
        assert summary[score]["lda"] == pytest.approx(tasks[score]["lda"].mean())
        assert summary[score + "_sd"]["lda"] == pytest.approx(tasks[score]["lda"].std())
        paired = (tasks[score]["lda"] - tasks[score]["random"]).to_numpy(float)
        ours = compared.loc[score]
        assert (ours["pairs"], ours["difference"]) == pytest.approx((seeds, paired.mean()))
        assert ours["p"] == pytest.approx(stats.wilcoxon(paired).pvalue, rel=1e-9)
        theirs = stats.bootstrap([paired], np.mean, method="percentile", rng=1).confidence_interval
        resampling_noise = 0.06 * (theirs.high - theirs.low)
        assert (ours["low"], ours["high"]) == pytest.approx(tuple(theirs), abs=resampling_noise)
