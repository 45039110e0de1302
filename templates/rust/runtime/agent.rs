//! The connections that requests go out on, with the proxy and certificate settings.

use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use reqwest::{Certificate, Client, NoProxy, Proxy, redirect};

use super::manifest::MANIFEST;
use super::network;

static CLIENT: LazyLock<Result<Client>> = LazyLock::new(|| {
    #[expect(deprecated, reason = "ring builds three times faster than aws-lc")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = Client::builder()
        .user_agent(&MANIFEST.info.name)
        .redirect(redirect::Policy::none())
        .no_proxy();
    let direct = network::setting("NO_PROXY").and_then(|hosts| NoProxy::from_string(&hosts));
    let proxies = [
        network::setting("HTTPS_PROXY").map(Proxy::https),
        network::setting("HTTP_PROXY").map(Proxy::all),
    ];
    for proxy in proxies.into_iter().flatten() {
        builder = builder.proxy(
            proxy
                .ok()
                .context("The proxy setting is not a URL.")?
                .no_proxy(direct.clone()),
        );
    }
    for file in ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"]
        .into_iter()
        .filter_map(network::setting)
    {
        let bundle = std::fs::read(&file)
            .with_context(|| format!("Could not read the certificates in {file}"))?;
        builder = builder.tls_certs_merge(Certificate::from_pem_bundle(&bundle)?);
    }
    Ok(builder.build()?)
});

pub fn client() -> Result<&'static Client> {
    CLIENT.as_ref().map_err(|error| anyhow!("{error:#}"))
}
