"""A real browser, for the tests of the pages."""

import shutil

import pytest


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
