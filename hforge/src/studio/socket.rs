//! The calls of a drag, over a WebSocket. A browser takes several milliseconds longer over each `fetch`.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use serde::Deserialize;

use super::reply::Reply;
use super::{MAX_REQUEST_MIB, Studio, files, level, off_thread};

#[derive(Deserialize)]
#[serde(tag = "route", content = "request")]
enum Call {
    #[serde(rename = "file/run")]
    Run(files::Run),
    #[serde(rename = "level/probe")]
    Probe(level::Viewed<level::pointer::Probe>),
    #[serde(rename = "level/walk")]
    Walk(level::Viewed<level::walking::Stride>),
}

pub async fn connect(State(studio): State<Arc<Studio>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.protocols(["heightforge"]).max_message_size(MAX_REQUEST_MIB << 20);
    upgrade.on_upgrade(|socket| serve(studio, socket))
}

/// Each call is answered in turn, with its reply or with `{"failure": ...}`.
async fn serve(studio: Arc<Studio>, mut socket: WebSocket) {
    while let Some(Ok(message)) = socket.recv().await {
        let Message::Text(text) = message else { continue };
        let studio = Arc::clone(&studio);
        let reply = off_thread(move || answer(&studio, &text)).await;
        let packet = reply.unwrap_or_else(Into::into);
        if socket.send(Message::Binary(packet.into_bytes().into())).await.is_err() {
            return;
        }
    }
}

fn answer(studio: &Studio, text: &str) -> Reply {
    match serde_json::from_str(text)? {
        Call::Run(request) => files::run(studio, request),
        Call::Probe(request) => level::pointer::probe(studio, request),
        Call::Walk(request) => level::walking::walk(studio, request),
    }
}
