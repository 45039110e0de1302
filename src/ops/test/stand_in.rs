//! A loopback server that takes the place of every API for the length of one test.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::spec::Reply;

const MOST_HEADERS: usize = 200;
const MOST_REQUEST_BYTES: u64 = 256 << 20;
const TOKEN: &str =
    r#"{"access_token":"test-access-token","token_type":"Bearer","expires_in":3600}"#;

pub struct StandIn {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct Traffic {
    pub requests: Vec<Request>,
    /// What was asked of it as a proxy, and refused: a URL, or a host and port.
    pub outside: Vec<String>,
}

pub struct Request {
    pub method: String,
    /// The path and the query.
    pub target: String,
    pub body: Vec<u8>,
}

#[derive(Default)]
struct State {
    replies: Vec<Reply>,
    issues_tokens: bool,
    traffic: Traffic,
    is_closed: bool,
}

impl StandIn {
    /// Gives the replies in order and repeats the last. With `issues_tokens`, it also answers a
    /// token request by itself, and leaves that out of the traffic.
    pub fn start(replies: Vec<Reply>, issues_tokens: bool) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = listener.local_addr()?;
        let state = Arc::new(Mutex::new(State {
            replies,
            issues_tokens,
            ..State::default()
        }));
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            for stream in listener
                .incoming()
                .flatten()
                .take_while(|_| !lock(&shared).is_closed)
            {
                let state = Arc::clone(&shared);
                thread::spawn(move || serve(&stream, &state));
            }
        });
        Ok(Self { address, state })
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn finish(self) -> Traffic {
        std::mem::take(&mut lock(&self.state).traffic)
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        lock(&self.state).is_closed = true;
        // Wakes the thread that waits for a connection.
        let _ = TcpStream::connect(self.address);
    }
}

impl State {
    fn answer(&mut self, request: Request) -> Reply {
        let json = |status, body: &str| Reply {
            status,
            headers: vec![("content-type".into(), "application/json".into())],
            body: body.into(),
        };
        let refusal = json(403, r#"{"error":"this test may not reach a real API"}"#);
        if !request.target.starts_with('/') {
            self.traffic.outside.push(request.target);
            return refusal;
        }
        let mut form = url::form_urlencoded::parse(&request.body);
        if self.issues_tokens && form.any(|(name, _)| name == "grant_type") {
            return json(200, TOKEN);
        }
        let next = self.replies.get(self.traffic.requests.len());
        self.traffic.requests.push(request);
        next.or(self.replies.last()).cloned().unwrap_or(refusal)
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn serve(mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let request = read_request(&mut BufReader::new(stream.take(MOST_REQUEST_BYTES)))?;
    let wants_body = request.method != "HEAD";
    let reply = lock(state).answer(request);
    let mut text = format!("HTTP/1.1 {} \r\nconnection: close\r\n", reply.status);
    for (name, value) in reply
        .headers
        .iter()
        .filter(|(name, _)| name != "content-length")
    {
        text += &format!("{name}: {value}\r\n");
    }
    text += &format!("content-length: {}\r\n\r\n", reply.body.len());
    text.extend(wants_body.then_some(reply.body));
    stream.write_all(text.as_bytes())
}

fn read_request(reader: &mut impl BufRead) -> io::Result<Request> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if reader.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(&head).map_err(io::Error::other)?;
    let header = |name: &str| {
        let found = (parsed.headers.iter()).find(|it| it.name.eq_ignore_ascii_case(name))?;
        str::from_utf8(found.value).ok()
    };
    let mut body = Vec::new();
    if header("transfer-encoding").is_some() {
        read_chunks(reader, &mut body)?;
    } else {
        let length = header("content-length").and_then(|text| text.parse().ok());
        reader.take(length.unwrap_or(0)).read_to_end(&mut body)?;
    }
    Ok(Request {
        method: parsed.method.unwrap_or_default().to_owned(),
        target: parsed.path.unwrap_or_default().to_owned(),
        body,
    })
}

fn read_chunks(reader: &mut impl BufRead, body: &mut Vec<u8>) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        reader.read_until(b'\n', &mut line)?;
        let Ok(httparse::Status::Complete((_, size))) = httparse::parse_chunk_size(&line) else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        reader.take(size).read_to_end(body)?;
        reader.skip_until(b'\n')?;
        if size == 0 {
            return Ok(());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunked_body_is_read_whole() {
        let sent = "POST /a?b HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{\n\r\n1\r\n}\r\n0\r\n\r\n";
        let request = read_request(&mut sent.as_bytes()).unwrap();
        assert_eq!(
            (request.target.as_str(), request.body.as_slice()),
            ("/a?b", &b"{\n}"[..])
        );
    }
}
