//! One reply as the server-sent events of Anthropic's, OpenAI's or Google's API.

use crate::mock::Reply;
use serde_json::{Value, json};

/// `None` for a URL of no known API. `number` keeps the ids of different replies apart.
pub fn stream(url: &str, reply: &Reply, text: &str, number: usize) -> Option<String> {
    let events = match url.split('?').next()? {
        "/v1/messages" => anthropic(reply, text, number),
        "/v1/responses" => openai(reply, text, number),
        path if path.ends_with(":streamGenerateContent") => google(reply, text),
        _ => return None,
    };
    let mut stream = String::new();
    for event in events {
        if let Some(kind) = event["type"].as_str() {
            stream += &format!("event: {kind}\n");
        }
        stream += &format!("data: {event}\n\n");
    }
    Some(stream)
}

fn anthropic(reply: &Reply, text: &str, number: usize) -> Vec<Value> {
    let message = json!({
        "id": format!("msg_{number}"),
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
        "usage": {"input_tokens": reply.tokens, "output_tokens": 1},
    });
    let mut events = vec![json!({"type": "message_start", "message": message})];

    let block = json!({"type": "text", "text": ""});
    let delta = json!({"type": "text_delta", "text": text});
    events.extend(anthropic_block(0, block, delta));
    for (index, call) in (1..).zip(&reply.calls) {
        let id = format!("toolu_{number}_{index}");
        let block = json!({"type": "tool_use", "id": id, "name": call.tool, "input": {}});
        let delta = json!({"type": "input_json_delta", "partial_json": call.input.to_string()});
        events.extend(anthropic_block(index, block, delta));
    }

    let reason = if reply.calls.is_empty() {
        "end_turn"
    } else {
        "tool_use"
    };
    events.push(json!({
        "type": "message_delta",
        "delta": {"stop_reason": reason},
        "usage": {"output_tokens": 1},
    }));
    events.push(json!({"type": "message_stop"}));
    events
}

fn anthropic_block(index: usize, block: Value, delta: Value) -> [Value; 3] {
    [
        json!({"type": "content_block_start", "index": index, "content_block": block}),
        json!({"type": "content_block_delta", "index": index, "delta": delta}),
        json!({"type": "content_block_stop", "index": index}),
    ]
}

fn openai(reply: &Reply, text: &str, number: usize) -> Vec<Value> {
    let done = |item: Value| json!({"type": "response.output_item.done", "item": item});
    let mut events = vec![done(json!({
        "type": "message",
        "role": "assistant",
        "id": format!("m{number}"),
        "content": [{"type": "output_text", "text": text}],
    }))];
    for call in &reply.calls {
        events.push(done(json!({
            "type": "function_call",
            "call_id": format!("c{number}"),
            "name": call.tool,
            "arguments": call.input.to_string(),
        })));
    }
    let usage = json!({
        "input_tokens": reply.tokens,
        "output_tokens": 1,
        "total_tokens": reply.tokens + 1,
    });
    let response = json!({"id": format!("r{number}"), "usage": usage});
    events.push(json!({"type": "response.completed", "response": response}));
    events
}

fn google(reply: &Reply, text: &str) -> Vec<Value> {
    let mut parts = vec![json!({"text": text})];
    for call in &reply.calls {
        parts.push(json!({"functionCall": {"name": call.tool, "args": call.input}}));
    }
    let candidate = json!({"content": {"role": "model", "parts": parts}, "finishReason": "STOP"});
    let usage = json!({
        "promptTokenCount": reply.tokens,
        "candidatesTokenCount": 1,
        "totalTokenCount": reply.tokens + 1,
    });
    vec![json!({"candidates": [candidate], "usageMetadata": usage})]
}
