"""Finds a Chromium. Run as a module, it installs Playwright's own if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def find(playwright):
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    found = [*map(shutil.which, names), playwright.chromium.executable_path]
    return next((path for path in found if path and Path(path).exists()), None)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        if find(playwright) is None:
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
