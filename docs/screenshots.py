"""Take the manual's screenshots again, from the simulated samples: `python -m docs.screenshots`."""

from pathlib import Path

from tests.support.browser import Visit, chromium, serving

IMAGES = Path(__file__).with_name("images")
SIZE = (1360, 900)

if __name__ == "__main__":
    with serving() as (address, _), chromium() as browser:
        light, dark = Visit(browser, address, size=SIZE), Visit(browser, address, "dark", SIZE)
        for page in ("Overview", "Aggregators", "Load"):
            light.open(page).screenshot(IMAGES / f"{page.lower()}.png", whole=False)
        light.tab("Samples").click("Open", nth=2).open("Clusters").screenshot(
            IMAGES / "clusters.png", whole=False
        )
        dark.open("Load").tab("Samples").click("Open", nth=3).open("Confusions").screenshot(
            IMAGES / "confusions.png", whole=False
        )
