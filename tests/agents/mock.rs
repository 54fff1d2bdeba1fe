//! A model API on loopback that plays a script, in Anthropic's, OpenAI's and Google's dialects.

use serde_json::{Value, json};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const BRIEF: &str = r#"{"work_in_progress": "Porting the lexer.", "next_step": "Port the parser", "decisions": ["Keep the AST"]}"#;

/// One reply: its tool calls (none ends the turn), and the context size that it reports.
pub struct Reply(pub Vec<(&'static str, Value)>, pub u64);

pub fn bash(command: &str, tokens: u64) -> Reply {
    Reply(
        vec![("Bash", json!({"command": command, "description": "A step"}))],
        tokens,
    )
}

pub fn ends(tokens: u64) -> Reply {
    Reply(Vec::new(), tokens)
}

#[derive(Default)]
pub struct Log {
    script: VecDeque<Reply>,
    /// The requests of the main conversation.
    pub requests: Vec<(Instant, String)>,
    pub briefs: Vec<String>,
    pub brief_fails: bool,
}

pub struct Mock {
    pub url: String,
    pub log: Arc<Mutex<Log>>,
    server: Arc<tiny_http::Server>,
}

impl Mock {
    pub fn start() -> Self {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let mock = Self {
            url: format!("http://{}", server.server_addr()),
            log: Arc::default(),
            server: server.clone(),
        };
        let log = mock.log.clone();
        std::thread::spawn(move || {
            for (number, mut request) in server.incoming_requests().enumerate() {
                let mut body = String::new();
                let _ = request.as_reader().read_to_string(&mut body);
                let (status, events) =
                    answer(&mut log.lock().unwrap(), request.url(), body, number);
                let kind =
                    tiny_http::Header::from_bytes("Content-Type", "text/event-stream").unwrap();
                let _ = request.respond(
                    tiny_http::Response::from_string(events)
                        .with_status_code(status)
                        .with_header(kind),
                );
            }
        });
        mock
    }

    pub fn play(&self, replies: impl IntoIterator<Item = Reply>) {
        self.log.lock().unwrap().script.extend(replies);
    }

    /// Waits for the main conversation's request of this number, counted from 0.
    pub fn request(&self, number: usize) -> Option<(Instant, String)> {
        wait_for(|| self.log.lock().unwrap().requests.get(number).cloned())
    }

    #[track_caller]
    pub fn assert_request(&self, number: usize, texts: &[&str]) {
        let (_, body) = self
            .request(number)
            .unwrap_or_else(|| panic!("request {number} never came"));
        let messages = serde_json::from_str::<Value>(&body).unwrap()["messages"].to_string();
        texts.iter().for_each(|text| {
            assert!(
                body.contains(text),
                "no `{text}` in request {number}: {}",
                &messages[messages.floor_char_boundary(messages.len().saturating_sub(2500))..]
            )
        });
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

pub fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    (0..1200)
        .find_map(|_| look().or_else(|| (std::thread::sleep(Duration::from_millis(50)), None).1))
}

fn answer(log: &mut Log, url: &str, body: String, number: usize) -> (u16, String) {
    let has_tools =
        serde_json::from_str::<Value>(&body).is_ok_and(|request| request["tools"][0].is_object());
    let is_brief = body.contains("You write the handoff for a coding session");
    let (reply, text) = if is_brief {
        log.briefs.push(body);
        (ends(100), BRIEF)
    } else if has_tools {
        log.requests.push((Instant::now(), body));
        (
            log.script.pop_front().unwrap_or(ends(30_000)),
            "Done for now.",
        )
    } else {
        (ends(100), "A title")
    };
    let events = match url.split('?').next().unwrap() {
        _ if is_brief && log.brief_fails => {
            return (
                404,
                json!({"type": "error", "error": {"type": "not_found_error", "message": "no such model"}}).to_string(),
            );
        }
        "/v1/messages" => anthropic(&reply, text, number),
        "/v1/responses" => openai(&reply, text, number),
        path if path.ends_with(":streamGenerateContent") => google(&reply, text),
        _ => return (404, String::new()),
    };
    let frame = |event: &Value| {
        event["type"]
            .as_str()
            .map(|kind| format!("event: {kind}\n"))
            .unwrap_or_default()
            + &format!("data: {event}\n\n")
    };
    (200, events.iter().map(frame).collect())
}

fn anthropic(Reply(calls, tokens): &Reply, text: &str, number: usize) -> Vec<Value> {
    let usage = json!({"input_tokens": tokens, "output_tokens": 1});
    let message = json!({"id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage});
    let said = (
        json!({"type": "text", "text": ""}),
        json!({"type": "text_delta", "text": text}),
    );
    let called = calls.iter().enumerate().map(|(at, (name, input))| {
        (
            json!({"type": "tool_use", "id": format!("toolu_{number}_{at}"), "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
        )
    });
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, (block, delta)) in [said].into_iter().chain(called).enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let reason = if calls.is_empty() {
        "end_turn"
    } else {
        "tool_use"
    };
    events.extend([
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 1}}),
        json!({"type": "message_stop"}),
    ]);
    events
}

fn openai(Reply(calls, tokens): &Reply, text: &str, number: usize) -> Vec<Value> {
    let said = json!({"type": "message", "role": "assistant", "id": format!("m{number}"), "content": [{"type": "output_text", "text": text}]});
    let called = calls.iter().map(|(name, input)| json!({"type": "function_call", "call_id": format!("c{number}"), "name": name, "arguments": input.to_string()}));
    let items = [said]
        .into_iter()
        .chain(called)
        .map(|item| json!({"type": "response.output_item.done", "item": item}));
    let usage = json!({"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1});
    items
        .chain([json!({"type": "response.completed", "response": {"id": format!("r{number}"), "usage": usage}})])
        .collect()
}

fn google(Reply(calls, tokens): &Reply, text: &str) -> Vec<Value> {
    let parts: Vec<Value> = [json!({"text": text})]
        .into_iter()
        .chain(
            calls
                .iter()
                .map(|(name, input)| json!({"functionCall": {"name": name, "args": input}})),
        )
        .collect();
    let usage = json!({"promptTokenCount": tokens, "candidatesTokenCount": 1, "totalTokenCount": tokens + 1});
    vec![
        json!({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}], "usageMetadata": usage}),
    ]
}
