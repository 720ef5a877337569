"""Has librdkafka's client judge what the demo sends to librdkafka's mock cluster."""

import json
import os
from collections import defaultdict
from typing import Any

import trustme
from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    KafkaError,
    Message,
    Producer,
    TopicPartition,
)
from instance import Instance, demo, eventually
from mock_cluster import PRODUCE, LoginFront, MockCluster
from subscriptions import deliveries, expect_refusal, only, subscribe, try_route

PARTITIONS = 7
PASSWORD = "made-up,pass=word"


def route(cluster: MockCluster, **members: Any) -> dict[str, Any]:
    return {"type": "kafka", "brokers": cluster.brokers, **members}


def read(cluster: MockCluster, topic: str) -> list[Message]:
    """Each partition's records, in order."""
    settings = {
        "group.id": "judge",
        "enable.partition.eof": True,
        "enable.auto.commit": False,
        "check.crcs": True,
    }
    consumer = Consumer({"bootstrap.servers": ",".join(cluster.brokers), **settings})
    unread = set(consumer.list_topics(topic, timeout=60).topics[topic].partitions)
    consumer.assign([TopicPartition(topic, it, OFFSET_BEGINNING) for it in unread])
    records = []
    while unread:
        message = eventually("a record", lambda: consumer.consume(timeout=0.1))[0]
        if error := message.error():
            assert error.code() == KafkaError._PARTITION_EOF, error
            unread.discard(message.partition())
        else:
            records.append(message)
    consumer.close()
    return records


def partitions_by_murmur2(cluster: MockCluster, keys: set[bytes]) -> dict[bytes, int]:
    cluster.call("topic_create", "judge", PARTITIONS, 3)
    producer = Producer({"bootstrap.servers": ",".join(cluster.brokers), "partitioner": "murmur2"})
    for key in keys:
        producer.produce("judge", key=key, value=b"")
    assert producer.flush(60) == 0
    return {it.key(): it.partition() for it in read(cluster, "judge")}


def check_records(cluster: MockCluster, axiom: Instance) -> str:
    """A backlog, of which the first five records are refused or cut off, and tried again."""
    cluster.call("topic_create", "events", PARTITIONS, 3)
    errors = [
        KafkaError.NOT_ENOUGH_REPLICAS,
        KafkaError.NOT_LEADER_FOR_PARTITION,
        KafkaError._TRANSPORT,
    ]
    errors += [KafkaError.REQUEST_TIMED_OUT, KafkaError.LEADER_NOT_AVAILABLE]
    cluster.call("push_request_errors", PRODUCE, len(errors), *errors)
    events = axiom.events()[:200]
    since = {"processEventsFrom": min(it["timestamp"] for it in events)}
    subscription = subscribe(axiom, "backlog", route(cluster, topic="events"), **since)

    def all_done() -> list[dict[str, Any]]:
        entries = deliveries(axiom, subscription, len(events))
        return entries if all(it["status"] == "completed" for it in entries) else []

    entries = eventually("the retries", all_done)
    assert sum(it["attemptCount"] - 1 for it in entries) == len(errors)
    sent = {it["eventId"]: it["outcomes"][-1]["deliveryId"] for it in entries}
    records = [it for it in read(cluster, "events") if json.loads(it.value())["id"] in sent]
    assert len(records) == len(sent), "each is there once"

    stored, arrival = {it["id"]: it for it in axiom.events()}, list(sent)
    places_by_key, keys_by_ref = defaultdict(list), defaultdict(set)
    for record in records:
        event = json.loads(record.value())
        assert event == stored[event["id"]]
        headers = {
            "content-type": b"application/json",
            "idempotence-id": sent[event["id"]].encode(),
        }
        assert dict(record.headers()) == headers
        places_by_key[record.key()].append(arrival.index(event["id"]))
        keys_by_ref[event["ref"]].add(record.key())
    assert all(len(it) == 1 for it in keys_by_ref.values()), "an item has one key"
    assert all(it == sorted(it) for it in places_by_key.values()), "an item's records are in order"
    retried = {index for index, it in enumerate(entries) if it["attemptCount"] > 1}
    assert any(retried & set(it[:-1]) for it in places_by_key.values()), (
        "none had to wait for a retry"
    )
    expected = partitions_by_murmur2(cluster, set(places_by_key))
    assert all(it.partition() == expected[it.key()] for it in records)
    assert len(set(expected.values())) > 1
    return f"{len(records)} records of {len(places_by_key)} items are in order, in murmur2's partitions"


def check_default_topic(cluster: MockCluster, axiom: Instance) -> None:
    """The mock cluster creates a topic on first use."""
    event = axiom.events()[0]
    subscription = subscribe(
        axiom, "by type", route(cluster, format="cloudevents"), **only([event])
    )
    [entry] = deliveries(axiom, subscription, 1)
    assert "created it" in entry["outcomes"][0]["answer"]["body"], entry
    [record] = read(cluster, f"axiom.{event['type']}")
    assert dict(record.headers())["content-type"] == b"application/cloudevents+json"
    assert json.loads(record.value())["data"] == event


def check_refusals(axiom: Instance) -> None:
    cluster = MockCluster(1)
    cluster.call("topic_set_error", "missing", KafkaError.UNKNOWN_TOPIC_OR_PART)
    expect_refusal(axiom, route(cluster, topic="missing"), "no topic named missing")
    cluster.call("topic_set_error", "private", KafkaError.TOPIC_AUTHORIZATION_FAILED)
    expect_refusal(axiom, route(cluster, topic="private"), "may not write")
    cluster.call("push_request_errors", PRODUCE, 1, KafkaError.INVALID_TIMESTAMP)
    expect_refusal(axiom, route(cluster), "this computer's clock")
    expect_refusal(axiom, route(cluster, tls=True), "takes no TLS")
    cluster.call("broker_set_rtt", 1, 60_000)
    expect_refusal(axiom, route(cluster), "did not answer within 10 seconds")
    cluster.call("broker_set_down", 1)
    expect_refusal(axiom, route(cluster), "Cannot reach the broker")


def check_logins(axiom: Instance, authority: trustme.CA) -> None:
    def behind(certificate: trustme.LeafCert) -> dict[str, Any]:
        front = LoginFront(MockCluster(1), certificate, "ana", PASSWORD)
        return {"type": "kafka", "brokers": [front.address], "tls": True}

    axiom.call("/api/v1/secrets", {"name": "PASSWORD", "value": PASSWORD})
    axiom.call("/api/v1/secrets", {"name": "WRONG", "value": "another-one"})
    secured = behind(authority.issue_cert("127.0.0.1"))
    for mechanism in ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"]:
        login = {**secured, "mechanism": mechanism, "username": "ana"}
        trial = try_route(axiom, {**login, "secretName": "PASSWORD"})
        assert trial["ok"], trial
        expect_refusal(
            axiom, {**login, "secretName": "WRONG"}, "check the user name and the password"
        )
    expect_refusal(axiom, secured, "needs a login")
    expect_refusal(axiom, {**secured, "tls": False}, "needs TLS")
    for certificate in [
        trustme.CA().issue_cert("127.0.0.1"),
        authority.issue_cert("another.example"),
    ]:
        expect_refusal(axiom, behind(certificate), "does not trust the certificate")


def main() -> None:
    cluster, authority = MockCluster(3), trustme.CA()
    with (
        authority.cert_pem.tempfile() as store,
        demo({**os.environ, "SSL_CERT_FILE": store}) as axiom,
    ):
        summary = check_records(cluster, axiom)
        check_default_topic(cluster, axiom)
        check_refusals(axiom)
        check_logins(axiom, authority)
        [log] = [it.read_text() for it in axiom.data_dir.glob("logs/*")][-1:]
        assert PASSWORD not in log and "rskafka" not in log, log
    print(summary)


main()
