//! What does Prometheus see? Every label comes from the code or from a model, so all are bounded.

use compact_str::CompactString;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

use crate::model::{Abstention, Answer};

const SECONDS: [f64; 12] =
    [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0];
const SHARES: [f64; 11] = [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99];

type Labels<const N: usize> = [(&'static str, Label); N];

/// Held inline, so that counting allocates nothing.
#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Label(CompactString);

impl prometheus_client::encoding::EncodeLabelValue for Label {
    fn encode(
        &self,
        encoder: &mut prometheus_client::encoding::LabelValueEncoder,
    ) -> std::fmt::Result {
        self.0.as_str().encode(encoder)
    }
}

pub fn labels<const N: usize>(pairs: [(&'static str, &str); N]) -> Labels<N> {
    pairs.map(|(name, value)| (name, Label(value.into())))
}

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    latency: Family<Labels<1>, Histogram>,
    themes: Family<Labels<2>, Counter>,
    abstentions: Family<Labels<2>, Counter>,
    confidence: Family<Labels<1>, Histogram>,
    unknown_words: Family<Labels<1>, Histogram>,
    pub models: Family<Labels<2>, Gauge>,
    pub reloads: Counter,
    pub reload_failures: Counter,
    pub bad_model_files: Gauge,
    pub connections: Gauge,
    pub refused_connections: Counter,
    pub bytes_in_flight: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let shares = || Family::<_, _>::new_with_constructor(|| Histogram::new(SHARES));
        let seconds = Family::<_, _>::new_with_constructor(|| Histogram::new(SECONDS));
        let mut registry = Registry::with_prefix("calltheme");
        let to = &mut registry;
        Self {
            requests: add(to, "requests", "Requests answered", Family::default()),
            latency: add(to, "request_duration_seconds", "Time from headers to response", seconds),
            themes: add(to, "themes", "Calls given each theme", Family::default()),
            abstentions: add(to, "abstentions", "Calls given no theme", Family::default()),
            confidence: add(to, "confidence", "The probability of the best theme", shares()),
            unknown_words: add(
                to,
                "unknown_word_share",
                "The share of a call's words that are unknown",
                shares(),
            ),
            models: add(to, "model_info", "The models in service", Family::default()),
            reloads: add(to, "model_reloads", "Models loaded since the start", Counter::default()),
            reload_failures: add(
                to,
                "model_reload_failures",
                "Model files refused",
                Counter::default(),
            ),
            bad_model_files: add(
                to,
                "bad_model_files",
                "Model files that are refused now",
                Gauge::default(),
            ),
            connections: add(to, "connections", "Open connections", Gauge::default()),
            refused_connections: add(
                to,
                "refused_connections",
                "Connections over the limit",
                Counter::default(),
            ),
            bytes_in_flight: add(
                to,
                "bytes_in_flight",
                "Bytes of large bodies held",
                Gauge::default(),
            ),
            registry,
        }
    }

    pub fn request(&self, route: &str, status: u16, seconds: f64) {
        let status = compact_str::ToCompactString::to_compact_string(&status);
        self.requests.get_or_create(&labels([("route", route), ("status", &status)])).inc();
        self.latency.get_or_create(&labels([("route", route)])).observe(seconds);
    }

    pub fn answer(&self, answer: &Answer) {
        let model = ("model", answer.model);
        let (family, outcome) = match answer.abstained {
            None => (&self.themes, ("theme", answer.theme.unwrap_or_default())),
            Some(Abstention::NoSpeech) => (&self.abstentions, ("reason", "no_speech")),
            Some(Abstention::UnfamiliarWords) => {
                (&self.abstentions, ("reason", "unfamiliar_words"))
            }
            Some(Abstention::LowConfidence) => (&self.abstentions, ("reason", "low_confidence")),
        };
        family.get_or_create(&labels([model, outcome])).inc();
        if answer.input.words > 0 {
            self.confidence.get_or_create(&labels([model])).observe(answer.confidence.into());
            self.unknown_words
                .get_or_create(&labels([model]))
                .observe(answer.input.unknown_words.into());
        }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("a string takes any write");
        text
    }
}
