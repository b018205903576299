"""Each feature is given only the services that it uses."""

import inspect
import re
from pathlib import Path

import pytest

from race_server.club.services import ClubServices
from race_server.identity.handlers import IdentityServices
from race_server.matches.services import MatchServices
from race_server.parties.services import PartyServices
from race_server.recognition.handlers import RecognitionServices
from race_server.reports.handlers import ReportServices
from race_server.site.services import SiteServices
from race_server.tournaments.services import TournamentServices

FEATURES = {
    ClubServices,
    IdentityServices,
    MatchServices,
    PartyServices,
    RecognitionServices,
    ReportServices,
    SiteServices,
    TournamentServices,
}


@pytest.mark.parametrize("services", sorted(FEATURES, key=str), ids=lambda x: x.__name__)
def test_no_feature_reaches_the_services_of_another(services):
    assert FEATURES.isdisjoint(services.__annotations__.values())
    others = "|".join(each.__name__ for each in FEATURES - {services})
    for file in Path(inspect.getfile(services)).parent.rglob("*.py"):
        # A `start.py` is given the features below it, to pick from.
        assert file.name == "start.py" or not re.search(others, file.read_text("utf-8")), file
