"""A real browser, for the tests of the pages."""

import shutil

import pytest

OVERLAPS = """
for (const e of document.querySelectorAll('details')) { e.open = true; e.hidden = false }
const found = [];
for (const svg of document.querySelectorAll("figure svg, svg:root")) {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")]
    .map((text) => [text.textContent, text.getBoundingClientRect()]);
  texts.forEach(([words, one], at) => {
    if (one.left < frame.left - 1 || one.right > frame.right + 1 || one.bottom > frame.bottom + 1)
      found.push([words, "cut off"]);
    for (const [others, other] of texts.slice(at + 1)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      if (across > -1 && down > 3) found.push([words, others]);
    }
  });
}
return found;
"""


@pytest.fixture(scope="session")
def chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("there is no chromium with its chromedriver; .ci/run installs Debian's")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = program
    # Chromium's sandbox refuses root, as which CI runs. It opens only the tests' own files.
    for flag in (
        "headless",
        "no-sandbox",
        "disable-dev-shm-usage",
        "disable-background-networking",
    ):
        options.add_argument("--" + flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture
def visit(chromium):
    """Opens a page. The test fails if the browser then logs anything, such as a script's error."""

    def open_page(path, width=1280, scripts=True, media="screen"):
        send = chromium.execute_cdp_cmd
        send("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        send("Emulation.setEmulatedMedia", {"media": media})
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        send("Emulation.setDeviceMetricsOverride", size)
        chromium.get(path.as_uri())
        return chromium

    yield open_page
    assert chromium.get_log("browser") == []


@pytest.fixture
def overlaps(visit):
    """The texts in a page's figures, or in one figure's file, that touch or are cut off."""
    return lambda path: visit(path).execute_script(OVERLAPS)
