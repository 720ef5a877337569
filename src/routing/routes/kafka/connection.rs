//! Connections to a cluster, which last as long as a backlog does.
//!
//! rskafka has no timeouts, and by default retries for ever. Here every step has a time limit and
//! nothing is retried: the ledger does that, which keeps an item's records in order.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use rskafka::BackoffConfig;
use rskafka::client::error::Error;
use rskafka::client::partition::{Compression, PartitionClient, UnknownTopicHandling};
use rskafka::client::{Client, ClientBuilder, Credentials, SaslConfig};
use tokio::runtime::{self, Runtime};
use tokio::time::{sleep, timeout};

use super::partitioner::partition_for;
use super::record::OutgoingRecord;
use super::{SaslMechanism, failure};
use crate::base::{Shutdown, tls};
use crate::routing::routes::{Failure, FailureKind};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A broker itself waits 30 seconds for its replicas.
const SEND_TIMEOUT: Duration = Duration::from_secs(35);
/// How long one of the listed brokers has before the next is tried as well.
const HEAD_START: Duration = Duration::from_millis(250);
/// How long a cluster that creates topics on first use is given to do so.
const CREATION_WAIT: Duration = Duration::from_millis(500);
/// After this, a long backlog connects anew, and so learns of added partitions.
const MAX_AGE: Duration = Duration::from_mins(5);
/// rskafka opens a socket for each partition.
const MAX_OPEN_PARTITIONS: usize = 32;
/// rskafka allocates this much when what answers is no broker.
const MAX_REPLY_BYTES: usize = 16 << 20;

/// What the routes of one worker or one test keep open, by route. Dropping it closes them.
#[derive(Default)]
pub struct Connections(RefCell<HashMap<String, Connection>>);

#[derive(PartialEq, Eq)]
pub(super) struct Cluster {
    pub brokers: Vec<String>,
    pub tls: bool,
    pub login: Option<Login>,
}

#[derive(PartialEq, Eq)]
pub(super) struct Login {
    pub mechanism: SaslMechanism,
    pub username: String,
    pub password: String,
}

pub(super) struct Receipt {
    pub partition: i32,
    pub offset: i64,
    pub is_topic_new: bool,
}

struct Connection {
    cluster: Cluster,
    opened_at: Instant,
    producer: Producer,
    driver: Driver,
}

struct Producer {
    client: Client,
    partition_counts: HashMap<String, NonZeroU32>,
    partitions: HashMap<(String, i32), PartitionClient>,
}

/// A runtime on the calling thread. It is `None` only while it is dropped.
struct Driver(Option<Runtime>);

impl Connections {
    /// A connection that has failed is closed, so nothing that it held back can follow a retry.
    pub(super) fn send(
        &self,
        route_id: &str,
        cluster: Cluster,
        record: &OutgoingRecord,
        shutdown: &Shutdown,
    ) -> Result<Receipt, Failure> {
        let kept = self.0.borrow_mut().remove(route_id);
        let kept = kept.filter(|it| it.cluster == cluster && it.opened_at.elapsed() < MAX_AGE);
        let mut connection = kept.map_or_else(|| Connection::open(cluster, shutdown), Ok)?;
        let producer = &mut connection.producer;
        let receipt = connection.driver.run(shutdown, async {
            let sent = timeout(SEND_TIMEOUT, producer.send(record)).await;
            let sent = sent.map_err(|_| failure::unconfirmed(SEND_TIMEOUT))?;
            sent.map_err(|it| failure::of_sending(&record.topic, &it))
        })?;
        self.0.borrow_mut().insert(route_id.to_owned(), connection);
        Ok(receipt)
    }
}

impl Connection {
    fn open(cluster: Cluster, shutdown: &Shutdown) -> Result<Self, Failure> {
        let driver = Driver::new()?;
        let producer = Producer {
            client: driver.run(shutdown, cluster.connect())?,
            partition_counts: HashMap::new(),
            partitions: HashMap::new(),
        };
        Ok(Self {
            cluster,
            opened_at: Instant::now(),
            producer,
            driver,
        })
    }
}

impl Cluster {
    /// Through the first broker that answers. rskafka would wait for ever on one that hangs.
    async fn connect(&self) -> Result<Client, Failure> {
        let mut attempts = FuturesUnordered::new();
        let tls = self.tls.then(tls::client_config).transpose();
        let tls = tls.map_err(|it| Failure::passing(format!("Cannot set up TLS ({it})")))?;
        for (place, broker) in (0u32..).zip(&self.brokers) {
            let mut builder = self.builder(broker);
            if let Some(tls) = &tls {
                builder = builder.tls_config(tls.clone());
            }
            attempts.push(async move {
                if place > 0 {
                    sleep(HEAD_START * place).await;
                }
                let built = timeout(CONNECT_TIMEOUT, builder.build()).await;
                let built = built.map_err(|_| failure::silent(broker, CONNECT_TIMEOUT))?;
                built.map_err(|it| failure::of_connecting(broker, self, &it))
            });
        }
        let mut failures: Vec<Failure> = Vec::new();
        while let Some(attempt) = attempts.next().await {
            match attempt {
                Ok(client) => return Ok(client),
                Err(failure) if failures.contains(&failure) => {}
                Err(failure) => failures.push(failure),
            }
        }
        let message = Vec::from_iter(failures.iter().map(|it| it.message.as_str())).join(". ");
        Err(
            match failures.iter().all(|it| it.kind == FailureKind::Offline) {
                true => Failure::new(FailureKind::Offline, message),
                false => Failure::passing(message),
            },
        )
    }

    fn builder(&self, broker: &str) -> ClientBuilder {
        let builder = ClientBuilder::new(vec![broker.to_owned()])
            .client_id("axiom")
            .max_message_size(MAX_REPLY_BYTES)
            .backoff_config(BackoffConfig {
                deadline: Some(Duration::ZERO),
                ..BackoffConfig::default()
            });
        let Some(login) = &self.login else {
            return builder;
        };
        let credentials = Credentials::new(login.username.clone(), login.password.clone());
        builder.sasl_config(match login.mechanism {
            SaslMechanism::Plain => SaslConfig::Plain(credentials),
            SaslMechanism::ScramSha256 => SaslConfig::ScramSha256(credentials),
            SaslMechanism::ScramSha512 => SaslConfig::ScramSha512(credentials),
        })
    }
}

impl Producer {
    async fn send(&mut self, record: &OutgoingRecord) -> Result<Receipt, Error> {
        let topic = &record.topic;
        let listed = self.partition_count(topic).await?;
        let count = match listed {
            Some(count) => count,
            None => self.ask_for(topic).await?,
        };
        let partition = partition_for(record.key.as_bytes(), count);
        let client = self.partition_client(topic, partition).await?;
        let offsets = client.produce(vec![record.to_wire()], Compression::NoCompression);
        Ok(Receipt {
            partition,
            offset: offsets.await?.first().copied().unwrap_or_default(),
            is_topic_new: listed.is_none(),
        })
    }

    async fn partition_count(&mut self, topic: &str) -> Result<Option<NonZeroU32>, Error> {
        if !self.partition_counts.contains_key(topic) {
            let topics = self.client.list_topics().await?;
            let found = topics.into_iter().find(|it| it.name == topic);
            let counted =
                found.and_then(|it| Some((it.name, NonZeroU32::new(it.partitions.len() as u32)?)));
            self.partition_counts.extend(counted);
        }
        Ok(self.partition_counts.get(topic).copied())
    }

    /// Asks for an unlisted topic by name, as any producer does. The cluster then creates it, if it
    /// is set up to, or says why it cannot be used.
    async fn ask_for(&mut self, topic: &str) -> Result<NonZeroU32, Error> {
        // A topic that is being created is at first reported as unknown.
        if self.partition_client(topic, 0).await.is_err() {
            sleep(CREATION_WAIT).await;
            self.partition_client(topic, 0).await?;
        }
        let count = self.partition_count(topic).await?;
        count.ok_or_else(|| Error::InvalidResponse("it is not among the listed topics".into()))
    }

    async fn partition_client(
        &mut self,
        topic: &str,
        partition: i32,
    ) -> Result<&PartitionClient, Error> {
        let key = (topic.to_owned(), partition);
        if self.partitions.len() == MAX_OPEN_PARTITIONS && !self.partitions.contains_key(&key) {
            self.partitions.extract_if(|_, _| true).next();
        }
        Ok(match self.partitions.entry(key) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(place) => {
                let if_unknown = UnknownTopicHandling::Error;
                place.insert((self.client.partition_client(topic, partition, if_unknown)).await?)
            }
        })
    }
}

impl Driver {
    fn new() -> Result<Self, Failure> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        let unable = |it| Failure::passing(format!("Cannot open a connection ({it})"));
        Ok(Self(Some(runtime.map_err(unable)?)))
    }

    fn run<T>(
        &self,
        shutdown: &Shutdown,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let runtime = self.0.as_ref().ok_or_else(Failure::interrupted)?;
        runtime.block_on(async {
            tokio::select! {
                biased;
                done = work => done,
                () = shutdown.requested() => Err(Failure::interrupted()),
            }
        })
    }
}

impl Drop for Driver {
    /// A runtime that is simply dropped waits for a name lookup that hangs.
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
