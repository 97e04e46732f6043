//! Keeps other web pages, and other users of the machine, away from the folder.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use hf_io::Error;

use super::reply::Failure;

const POLICY: &str = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, Error> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| Error::new(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(secret)) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }
}

/// A foreign Host is a name that was pointed at loopback, and a foreign Origin is another page.
pub async fn need_own_origin(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let [host, origin] = [header::HOST, header::ORIGIN]
        .map(|name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default()));
    let is_same = origin.is_none_or(|origin| origin.strip_prefix("http://") == host);
    if !is_same || !host.is_some_and(|host| guard.is_own(host)) {
        return Err(Failure::new(StatusCode::FORBIDDEN, "the studio answers only its own page"));
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

pub async fn need_token(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    // A page can give a WebSocket no header but its list of protocols.
    let (name, wanted) = match request.headers().contains_key(header::UPGRADE) {
        true => (header::SEC_WEBSOCKET_PROTOCOL, format!("heightforge, {}", guard.token)),
        false => (header::AUTHORIZATION, format!("Bearer {}", guard.token)),
    };
    let given = request.headers().get(name).map_or(&[][..], HeaderValue::as_bytes);
    // Every byte is compared, so that the time taken says nothing of the token.
    let difference = wanted.bytes().zip(given).fold(0, |sum, (a, b)| sum | (a ^ b));
    if difference != 0 || given.len() != wanted.len() {
        let advice = "this address is out of date; open the one that `hforge studio` printed";
        return Err(Failure::new(StatusCode::UNAUTHORIZED, advice));
    }
    Ok(next.run(request).await)
}
