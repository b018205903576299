"""Draws the PNG files of `clients/web/pictures` with Chromium: chat apps and phones take no SVG.

Run it from the repository's root after changing `clients/web/icon.svg` or the art below.
"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

WEB_CLIENT = Path("clients/web")
FELT, GOLD, PAPER, RED, BLACK = "#0d5a43", "#f5c04a", "#fffdf8", "#c81e36", "#1b2420"


def icon() -> str:
    """The logo on a full square, small enough for any shape that a phone cuts out of it."""
    logo = (WEB_CLIENT / "icon.svg").read_text(encoding="utf-8")
    return f'<svg viewBox="-7 -7 78 78">{logo.replace("<svg ", "<svg width=64 height=64 ")}</svg>'


def invitation() -> str:
    """A fan of cards over the name, all in the middle, since some apps crop it to a square."""
    hand = [("10", "♣", BLACK), ("J", "♦", RED), ("Q", "♠", BLACK), ("K", "♥", RED)]
    cards = "".join(
        f"""<g transform="rotate({-24 + 16 * place} 600 690)" fill="{ink}">
          <rect x="510" y="62" width="180" height="252" rx="18" fill="{PAPER}"
            stroke="{FELT}" stroke-width="4"/>
          <text x="528" y="120" font-size="52">{rank}</text>
          <text x="600" y="250" font-size="130" text-anchor="middle">{suit}</text>
        </g>"""
        for place, (rank, suit, ink) in enumerate(hand)
    )
    return f"""<svg viewBox="0 0 1200 630" font-family="sans-serif" font-weight="bold">{cards}
      <g text-anchor="middle">
        <text x="600" y="490" font-size="88" fill="{PAPER}">Skippy Race</text>
        <text x="600" y="562" font-size="36" fill="{GOLD}">One deal. First home wins.</text>
      </g></svg>"""


def main() -> None:
    pictures = {
        "icon-192": (icon(), 192, 192),
        "icon-512": (icon(), 512, 512),
        "invitation": (invitation(), 1200, 630),
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        for name, (drawing, width, height) in pictures.items():
            page.set_viewport_size({"width": width, "height": height})
            page.set_content(f'<body style="margin: 0; background: {FELT}">{drawing}')
            page.screenshot(path=WEB_CLIENT / "pictures" / f"{name}.png")
        browser.close()


if __name__ == "__main__":
    main()
