//! Reads a reply's body up to a limit, and undoes its compression.

use std::io::Read;

use anyhow::{Context, Result, bail};
use brotli_decompressor::Decompressor;
use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use reqwest::Response;

use crate::action::Bytes;

/// A header's values, joined with commas.
pub fn header(response: &Response, name: &str) -> String {
    let values = response.headers().get_all(name).iter();
    values
        .map(|value| String::from_utf8_lossy(value.as_bytes()))
        .collect::<Vec<_>>()
        .join(", ")
}

pub async fn read_body(mut response: Response, limit: usize) -> Result<Bytes> {
    let mut read = Bytes::default();
    while !read.is_partial {
        match response
            .chunk()
            .await
            .map_err(reqwest::Error::without_url)
            .context("The reply broke off")?
        {
            Some(chunk) => read.append(&chunk, limit),
            None => break,
        }
    }
    for coding in header(&response, "content-encoding")
        .to_lowercase()
        .rsplit(',')
    {
        if !read.bytes.is_empty() {
            read = decompress(read, coding.trim(), limit)?;
        }
    }
    Ok(read)
}

fn decompress(read: Bytes, coding: &str, limit: usize) -> Result<Bytes> {
    // Some servers put a charset or `identity` here.
    if !["gzip", "x-gzip", "deflate", "br", "zstd", "compress"].contains(&coding) {
        return Ok(read);
    }
    let packed = read.bytes.as_slice();
    let decoder: Box<dyn Read> = match coding {
        "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(packed)),
        "deflate" => Box::new(ZlibDecoder::new(packed)),
        "br" => Box::new(Decompressor::new(packed, 4096)),
        _ => bail!("The reply is compressed with {coding}, which this server cannot read."),
    };
    let mut bytes = Vec::new();
    let outcome = decoder.take(limit as u64 + 1).read_to_end(&mut bytes);
    if !read.is_partial {
        outcome.with_context(|| format!("The reply's {coding} data is damaged or incomplete"))?;
    }
    let is_partial = read.is_partial || bytes.len() > limit;
    bytes.truncate(limit);
    Ok(Bytes { bytes, is_partial })
}
