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
from race_server.tournaments.handlers import TournamentServices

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


def source_of(services):
    files = Path(inspect.getfile(services)).parent.rglob("*.py")
    return "".join(file.read_text("utf-8") for file in files)


@pytest.mark.parametrize("services", sorted(FEATURES, key=str), ids=lambda x: x.__name__)
def test_no_feature_reaches_the_services_of_another(services):
    assert FEATURES.isdisjoint(services.__annotations__.values())
    others = "|".join(each.__name__ for each in FEATURES - {services})
    assert not re.search(others, source_of(services))


@pytest.mark.parametrize("services", sorted(FEATURES, key=str), ids=lambda x: x.__name__)
def test_a_feature_uses_each_of_its_services(services):
    source = source_of(services)
    assert [name for name in services._fields if f"services.{name}" not in source] == []
