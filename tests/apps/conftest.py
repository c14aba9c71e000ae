import pytest
import requests

from tests import sites
from tests.running import serving, wait_until


@pytest.fixture(scope="session")
def site_file(loan_file, tmp_path_factory):
    return sites.write_site(tmp_path_factory.mktemp("site"), loan_file)


@pytest.fixture(scope="session")
def site(site_file):
    with serving("serve", site_file, env=sites.SECRETS) as address:
        listing = {"url": f"{address}/api/explainers", "headers": sites.bearer("AUDITOR")}
        wait_until(lambda: "building" not in requests.get(**listing).text)
        yield address
