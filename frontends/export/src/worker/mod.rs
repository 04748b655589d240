//! What runs in the browser's workers. Each is sent [`Order`]s, and posts [`Report`]s, as JSON.

mod desk;
mod keeping;
#[cfg(target_family = "wasm")]
#[allow(unsafe_code)]
mod port;
mod searcher;

use std::collections::HashMap;

use ludc_library::parts::with_stack;
use ludc_page::Finding;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::desk::Clerk;
use self::keeping::{Kept, Opening};
use self::searcher::{Brief, Searcher};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Order {
    /// The desk's first.
    Open(Box<Opening>),
    /// As the page would post it to `session/{run}`.
    Request { number: u64, run: String, body: String },
    /// The answer to the desk's `Search`.
    Found { number: u64, outcome: Result<Finding, String> },
    /// The searcher's only one. `lessons` are those that it has reported before.
    Search { number: u64, brief: Box<Brief>, lessons: HashMap<String, String> },
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Report<'a> {
    /// To a `Request`, as the text of its JSON.
    Reply {
        number: u64,
        body: String,
    },
    /// What to open the desk with next time.
    Keep {
        kept: &'a Kept,
    },
    Download {
        name: &'a str,
        text: &'a str,
    },
    Search {
        number: u64,
        brief: &'a Brief,
    },
    /// The last `Search` is no longer wanted.
    Cancel,
    Found {
        number: u64,
        outcome: Result<Finding, String>,
    },
    Lesson {
        key: &'a str,
        text: &'a str,
    },
    /// The worker's last words.
    Panic {
        reason: String,
    },
}

/// One instance of the module is a desk or a searcher, as its orders make it.
#[derive(Default)]
pub struct Worker {
    clerk: Option<Clerk>,
    searcher: Searcher,
}

impl Worker {
    /// Returns once it can do no more until the next order.
    pub fn obey(&mut self, order: &[u8]) {
        let order = serde_json::from_slice(order).expect("the page sends only orders");
        with_stack(|| match order {
            Order::Open(opening) => self.clerk.insert(Clerk::open(*opening)).work(),
            Order::Request { number, run, body } => self.clerk().request(number, run, &body),
            Order::Found { number, outcome } => self.clerk().found(number, outcome),
            Order::Search { number, brief, lessons } => {
                let outcome = self.searcher.search(*brief, lessons).map_err(|refusal| refusal.to_string());
                post(&Report::Found { number, outcome });
            }
        });
    }

    fn clerk(&mut self) -> &mut Clerk {
        self.clerk.as_mut().expect("the desk is opened first")
    }
}

/// Has a panic reported before it ends the worker, which would otherwise say only "unreachable".
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        post(&Report::Panic { reason: panic.payload_as_str().unwrap_or("no reason was given").to_owned() });
    }));
}

fn reply(number: u64, body: &Value) {
    post(&Report::Reply { number, body: body.to_string() });
}

fn post(report: &Report) {
    let text = serde_json::to_string(report).expect("a report is plain data");
    #[cfg(target_family = "wasm")]
    port::post(&text);
    #[cfg(not(target_family = "wasm"))]
    unimplemented!("only a browser has a page to post {text} to");
}
