"""A real Kafka broker on a host of its own: one node that is both broker and controller."""

import subprocess
from collections.abc import Iterable
from typing import Any, NamedTuple

import confluent_kafka
import confluent_kafka.admin

from network import Host, java, wait_for

admin: Any = confluent_kafka.admin  # it does not declare the names that it exports

PORT, SASL_PORT = 9092, 9094
USER, PASSWORD, SCRAM_PASSWORD = "doppel", "s3cret,=%41 word", "s3cret"
SECONDS = 120  # for any one request

SETTINGS = """
process.roles=broker,controller
node.id=1
log.dirs=data
controller.quorum.voters=1@localhost:9093
controller.listener.names=CONTROLLER
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
listeners=PLAINTEXT://{address}:{port},SASL_SSL://{name}:{sasl_port},CONTROLLER://localhost:9093
ssl.keystore.type=PEM
ssl.keystore.location=keystore.pem
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=\
org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.sasl_ssl.plain.sasl.jaas.config=\
org.apache.kafka.common.security.plain.PlainLoginModule required user_{user}="{password}";
auto.create.topics.enable=true
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
log.cleaner.dedupe.buffer.size=4000000
log.cleaner.backoff.ms=200
log.index.size.max.bytes=100000
log.initial.task.delay.ms=0
log.retention.check.interval.ms=300
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=6000
"""


class Message(NamedTuple):
    """With no value it is a tombstone. With no partition, its key or chance chooses one."""

    value: str | bytes | None
    key: str | bytes | None = None
    partition: int = -1
    headers: tuple[tuple[str, str], ...] = ()


class Broker:
    """It runs once it has been made. `address` is open to all, and `sasl_address` asks for a login
    over TLS, with `certificate`."""

    def __init__(self, host: Host) -> None:
        self.address, self.sasl_address = f"{host.address}:{PORT}", f"{host.name}:{SASL_PORT}"
        self.certificate = host.folder / "certificate.pem"
        key = subprocess.check_output(
            ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "-", "-subj",
             f"/CN={host.name}", "-out", str(self.certificate)], stderr=subprocess.DEVNULL)
        (host.folder / "keystore.pem").write_bytes(key + self.certificate.read_bytes())
        settings = host.folder / "server.properties"
        settings.write_text(SETTINGS.format(address=host.address, name=host.name, port=PORT,
                                            sasl_port=SASL_PORT, user=USER, password=PASSWORD))
        subprocess.run(host.command(java("kafka", "kafka.tools.StorageTool", "format", "--config", settings,
                                         "--cluster-id", "ZG9wcGVsLXRlc3QtYnJva2", "--add-scram",
                                         f"SCRAM-SHA-512=[name={USER},password={SCRAM_PASSWORD}]")),
                       cwd=host.folder, check=True, stdout=subprocess.DEVNULL)
        self._daemon = host.start("kafka", java("kafka", "kafka.Kafka", settings))
        self._await_service()

    def kill(self) -> None:
        self._daemon.kill()

    def restart(self) -> None:
        """After `kill`. Returns once it answers."""
        self._daemon.start()
        self._await_service()

    def _await_service(self) -> None:
        self._daemon.wait_for_port(PORT)
        self._admin = admin.AdminClient(self._settings())
        self._admin.list_topics(timeout=SECONDS)

    def _settings(self, **more: object) -> dict[str, Any]:
        return {"bootstrap.servers": self.address, "log_level": 0, "reconnect.backoff.max.ms": 500,
                **{name.replace("_", "."): value for name, value in more.items()}}

    def partitions(self, topic: str) -> int:
        """0 if there is no such topic."""
        found = self._admin.list_topics(timeout=SECONDS).topics.get(topic)
        return len(found.partitions) if found else 0

    def make_topic(self, topic: str, partitions: int = 1, **settings: str) -> None:
        """A setting has underscores for its dots."""
        config = {name.replace("_", "."): value for name, value in settings.items()}
        wanted = admin.NewTopic(topic, partitions, 1, config=config)
        self._admin.create_topics([wanted])[topic].result(SECONDS)
        wait_for(f"the topic {topic}", lambda: self.partitions(topic) == partitions)

    def grow_topic(self, topic: str, partitions: int) -> None:
        self._admin.create_partitions([admin.NewPartitions(topic, partitions)])[topic].result(SECONDS)
        wait_for(f"the partitions of {topic}", lambda: self.partitions(topic) == partitions)

    def delete_topic(self, topic: str) -> None:
        self._admin.delete_topics([topic])[topic].result(SECONDS)
        wait_for(f"the end of {topic}", lambda: not self.partitions(topic))

    def topic_setting(self, topic: str, name: str) -> str:
        resource = admin.ConfigResource("topic", topic)
        return str(self._admin.describe_configs([resource])[resource].result(SECONDS)[name].value)

    def expire_messages(self, topic: str) -> None:
        """Lets retention delete all that the topic's first partition has."""
        def keep_for(milliseconds: int) -> None:
            resource = admin.ConfigResource("topic", topic, incremental_configs=[admin.ConfigEntry(
                "retention.ms", str(milliseconds), incremental_operation=admin.AlterConfigOpType.SET)])
            self._admin.incremental_alter_configs([resource])[resource].result(SECONDS)
            wait_for("the setting", lambda: self.topic_setting(topic, "retention.ms") == str(milliseconds))

        consumer, first = self._consumer("tests"), confluent_kafka.TopicPartition(topic, 0)
        keep_for(1)
        wait_for("retention", lambda: len(set(consumer.get_watermark_offsets(first, SECONDS))) == 1)
        keep_for(-1)
        consumer.close()

    def produce(self, topic: str, messages: Iterable[str | Message], transaction: str | None = None) -> None:
        """Returns once the broker has them all. `transaction` is None, "commit" or "abort"."""
        failures = []
        more = {"transactional_id": "tests"} if transaction else {"enable_idempotence": True}
        producer = confluent_kafka.Producer({
            **self._settings(queue_buffering_max_messages=10**7, **more),
            "on_delivery": lambda error, _: failures.append(error)})
        if transaction:
            producer.init_transactions(SECONDS)
            producer.begin_transaction()
        producer.list_topics(topic, SECONDS)  # or it would wait a second before it asked
        for message in messages:
            value, key, partition, headers = Message(message) if isinstance(message, str) else message
            producer.produce(topic, value, key, partition, headers=list(headers))
        if producer.flush(SECONDS) or any(failures):
            raise RuntimeError(f"cannot produce to {topic}: {next(filter(None, failures), 'timed out')}")
        if transaction:
            getattr(producer, f"{transaction}_transaction")(SECONDS)

    def _consumer(self, group: str) -> Any:
        return confluent_kafka.Consumer(self._settings(
            group_id=group, enable_auto_commit=False, enable_partition_eof=True, fetch_wait_max_ms=10,
            isolation_level="read_committed"))

    def consume(self, topic: str) -> list[Message]:
        """All the committed messages so far, as text, and each partition's in order."""
        unfinished = set(range(self.partitions(topic)))
        consumer, messages = self._consumer("tests"), []
        consumer.assign([confluent_kafka.TopicPartition(topic, partition, confluent_kafka.OFFSET_BEGINNING)
                         for partition in unfinished])
        while unfinished:
            if (message := consumer.poll(SECONDS)) is None:
                raise TimeoutError(f"cannot read {topic}")
            if not message.error():
                parts = message.value(), message.key()
                value, key = (None if part is None else part.decode() for part in parts)
                messages.append(Message(value, key, message.partition()))
            elif message.error().code() == confluent_kafka.KafkaError._PARTITION_EOF:
                unfinished.discard(message.partition())
        consumer.close()
        return messages

    def group_offsets(self, group: str, topic: str) -> list[int]:
        """What a lag monitor would see, by partition. One with no offset has a negative number."""
        consumer = self._consumer(group)
        found = consumer.committed([confluent_kafka.TopicPartition(topic, partition)
                                    for partition in range(self.partitions(topic))], SECONDS)
        consumer.close()
        return [partition.offset for partition in found]
