"""The fixtures that the tests share. Each daemon starts once, since a JVM is slow to start."""

from collections.abc import Iterator

import pytest

from broker import Broker
from network import Network, start_redis


@pytest.fixture(scope="session")
def network(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Network]:
    made = Network(tmp_path_factory.mktemp("hosts"))
    yield made
    made.close()


@pytest.fixture(scope="session")
def redis_url(network: Network) -> str:
    """One Redis for all tests, so each must give its topology a name of its own."""
    return start_redis(network.add_host("redis"))


@pytest.fixture(scope="session")
def broker(network: Network) -> Broker:
    """One broker for all tests, so each must use topics of its own, and leave it running."""
    return Broker(network.add_host("kafka"))
