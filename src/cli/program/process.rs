//! A child process that answers each line of JSON with one, or forfeits.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use ludc_library::Error;
use serde_json::Value;

const MAX_REPLY_BYTES: u64 = 64 << 20;
/// How often a wait looks whether it has been cancelled.
const GLANCE: Duration = Duration::from_millis(50);
/// How long a program has to exit once its input is closed.
const TO_EXIT: Duration = Duration::from_millis(500);
/// How much of a reply a message quotes.
const QUOTED_CHARS: usize = 200;

pub(super) struct Process {
    child: Child,
    /// Both pipes can block, so a thread of its own does the talking. Dropping this ends it, and closes the input.
    requests: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
}

impl Process {
    /// The words are a program and its arguments, and no shell sees them. What it writes to standard error is shown.
    pub fn start(words: &[String]) -> Result<Self, Error> {
        let child = Command::new(&words[0]).args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.map_err(|error| Error::Forfeit(format!("`{}` cannot be started: {error}", words[0])))?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("both were asked for");
        let ((requests, pending), (answered, replies)) = (channel::<String>(), channel());
        std::thread::spawn(move || -> Option<()> {
            let mut output = BufReader::new(output);
            loop {
                let (request, mut reply) = (pending.recv().ok()?, Vec::new());
                input.write_all(request.as_bytes()).ok()?;
                output.by_ref().take(MAX_REPLY_BYTES).read_until(b'\n', &mut reply).ok().filter(|&bytes| bytes > 0)?;
                answered.send(reply).ok()?;
            }
        });
        Ok(Self { child, requests: Some(requests), replies })
    }

    pub fn ask(&mut self, request: &Value, patience: Duration, cancelled: &AtomicBool) -> Result<Value, Error> {
        let (op, began) = (request["op"].as_str().unwrap_or_default(), Instant::now());
        // If the thread has ended, so has the channel of replies.
        _ = self.requests.as_ref().map(|requests| requests.send(format!("{request}\n")));
        let reply = loop {
            match self.replies.recv_timeout(GLANCE) {
                Ok(reply) => break reply,
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.stop().map_or(String::new(), |status| format!(" ({status})"));
                    return Err(Error::Forfeit(format!("it stopped without answering `{op}`{status}")));
                }
                _ if cancelled.load(Relaxed) => return Err(Error::Cancelled),
                _ if began.elapsed() > patience => {
                    return Err(Error::Forfeit(format!(
                        "it did not answer `{op}` within {:.1} s",
                        patience.as_secs_f64()
                    )));
                }
                _ => {}
            }
        };
        let quoted = |text: &str| text.trim().chars().take(QUOTED_CHARS).collect::<String>();
        match serde_json::from_slice::<Value>(&reply).ok().filter(Value::is_object) {
            Some(reply) if reply["error"].is_null() => Ok(reply),
            Some(reply) => Err(Error::Forfeit(format!(
                "it answered `{op}` with the error {}",
                quoted(&reply["error"].to_string())
            ))),
            None => {
                let reply = quoted(&String::from_utf8_lossy(&reply));
                Err(Error::Forfeit(format!("it answered `{op}` with {reply:?}, which is not a JSON object")))
            }
        }
    }

    /// Gives its status, if it exits by itself.
    fn stop(&mut self) -> Option<std::process::ExitStatus> {
        let began = Instant::now();
        self.requests = None;
        while began.elapsed() < TO_EXIT {
            match self.child.try_wait() {
                Ok(None) => std::thread::sleep(TO_EXIT / 100),
                exited => return exited.ok().flatten(),
            }
        }
        _ = self.child.kill().and_then(|()| self.child.wait());
        None
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}
