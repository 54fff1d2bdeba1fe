//! A model API on loopback that plays a script, and keeps what it was asked.

use crate::dialects;
use crate::http::{self, HttpReply, HttpRequest};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::io;
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

const BRIEF: &str = r#"{
  "work_in_progress": "Porting the lexer.",
  "next_step": "Port the parser",
  "decisions": ["Keep the AST"]
}"#;
const START_OF_THE_BRIEFS_PROMPT: &str = "You write the handoff for a coding session";
const PATIENCE: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How much of a request's end a failure shows.
const SHOWN_BYTES: usize = 2_500;

pub struct ToolCall {
    pub tool: &'static str,
    pub input: Value,
}

pub struct Reply {
    /// With none, the reply ends the turn.
    pub calls: Vec<ToolCall>,
    /// The context size that it reports.
    pub tokens: u64,
}

pub fn calls(tool: &'static str, input: Value, tokens: u64) -> Reply {
    Reply {
        calls: vec![ToolCall { tool, input }],
        tokens,
    }
}

pub fn bash(command: &str, tokens: u64) -> Reply {
    let input = json!({"command": command, "description": "A step"});
    calls("Bash", input, tokens)
}

pub fn ends(tokens: u64) -> Reply {
    Reply {
        calls: Vec::new(),
        tokens,
    }
}

/// A request of the main conversation.
#[derive(Clone)]
pub struct Request {
    pub arrived: Instant,
    pub body: String,
}

#[derive(Default)]
struct State {
    script: VecDeque<Reply>,
    requests: Vec<Request>,
    /// The bodies of the requests for a brief.
    briefs: Vec<String>,
    fails_briefs: bool,
}

pub struct Mock {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Mock {
    /// It listens until the tests end, so an agent that outlives its test cannot reach another
    /// test's mock on the same port.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Arc::default();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::clone(&state),
        };
        thread::spawn(move || serve(&listener, &state));
        mock
    }

    pub fn play(&self, replies: impl IntoIterator<Item = Reply>) {
        self.state.lock().unwrap().script.extend(replies);
    }

    pub fn fail_briefs(&self) {
        self.state.lock().unwrap().fails_briefs = true;
    }

    pub fn briefs(&self) -> Vec<String> {
        self.state.lock().unwrap().briefs.clone()
    }

    pub fn request_count(&self) -> usize {
        self.state.lock().unwrap().requests.len()
    }

    /// Waits for the main conversation's request of this number, counted from 0.
    #[track_caller]
    pub fn request(&self, number: usize) -> Request {
        let has_come = becomes_true(|| self.request_count() > number);
        assert!(has_come, "request {number} never came");
        self.state.lock().unwrap().requests[number].clone()
    }

    #[track_caller]
    pub fn assert_request(&self, number: usize, texts: &[&str]) {
        let body = self.request(number).body;
        let messages = serde_json::from_str::<Value>(&body).unwrap()["messages"].to_string();
        let start = messages.floor_char_boundary(messages.len().saturating_sub(SHOWN_BYTES));
        let end = &messages[start..];
        for text in texts {
            assert!(
                body.contains(text),
                "no `{text}` in request {number}: {end}"
            );
        }
    }
}

/// Polls until the condition holds, and gives up after a minute.
pub fn becomes_true(condition: impl Fn() -> bool) -> bool {
    let mut waited = Duration::ZERO;
    while waited < PATIENCE {
        if condition() {
            return true;
        }
        thread::sleep(POLL_INTERVAL);
        waited += POLL_INTERVAL;
    }
    false
}

/// Each connection has a thread, because an agent may open one ahead of time and leave it silent.
fn serve(listener: &TcpListener, state: &Arc<Mutex<State>>) {
    for (number, stream) in listener.incoming().flatten().enumerate() {
        let state = Arc::clone(state);
        thread::spawn(move || {
            // An agent may hang up at any moment, which does not fail the test.
            let _ = converse(&stream, &state, number);
        });
    }
}

fn converse(stream: &TcpStream, state: &Mutex<State>, number: usize) -> io::Result<()> {
    let request = http::read(stream)?;
    let reply = state.lock().unwrap().answer(request, number);
    http::write(stream, &reply)
}

impl State {
    fn answer(&mut self, request: HttpRequest, number: usize) -> HttpReply {
        let HttpRequest { target, body } = request;
        let (reply, text) = if body.contains(START_OF_THE_BRIEFS_PROMPT) {
            self.briefs.push(body);
            if self.fails_briefs {
                let error = json!({"type": "not_found_error", "message": "no such model"});
                return HttpReply::NotFound(json!({"type": "error", "error": error}).to_string());
            }
            (ends(100), BRIEF)
        } else if offers_tools(&body) {
            let arrived = Instant::now();
            self.requests.push(Request { arrived, body });
            let reply = self.script.pop_front().unwrap_or(ends(30_000));
            (reply, "Done for now.")
        } else {
            (ends(100), "A title")
        };
        match dialects::stream(&target, &reply, text, number) {
            Some(events) => HttpReply::Events(events),
            None => HttpReply::NotFound(String::new()),
        }
    }
}

/// Only the main conversation does. Other requests ask for a title or the like.
fn offers_tools(body: &str) -> bool {
    serde_json::from_str::<Value>(body).is_ok_and(|request| request["tools"][0].is_object())
}
