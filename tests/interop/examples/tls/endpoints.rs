//! A client and a server that trust a certificate generated at run time.

use anyhow::Result;
use rustls::crypto::{CryptoProvider, ring};
use rustls::version::TLS13;
use rustls::{ClientConfig, ClientConnection, RootCertStore, ServerConfig, ServerConnection};
use std::sync::Arc;

pub(crate) type Suites = [rustls::SupportedCipherSuite];
type Endpoints = (ClientConnection, ServerConnection);

const SERVER_NAME: &str = "localhost";

/// Key exchange and signatures stay `ring`'s.
#[expect(deprecated, reason = "`ring` has no post-quantum key exchange, and needs none here")]
fn provider(suites: &Suites) -> Arc<CryptoProvider> {
    Arc::new(CryptoProvider { cipher_suites: suites.to_vec(), ..ring::default_provider() })
}

/// Both ends before their handshake, each with its suites in order of preference.
pub(crate) fn new(client_suites: &Suites, server_suites: &Suites) -> Result<Endpoints> {
    let identity = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()])?;
    let certificate = identity.cert.der();
    let mut roots = RootCertStore::empty();
    roots.add(certificate.clone())?;

    let client = ClientConfig::builder_with_provider(provider(client_suites))
        .with_protocol_versions(&[&TLS13])?
        .with_root_certificates(roots)
        .with_no_client_auth();
    let mut server = ServerConfig::builder_with_provider(provider(server_suites))
        .with_protocol_versions(&[&TLS13])?
        .with_no_client_auth()
        .with_single_cert(vec![certificate.clone()], identity.signing_key.into())?;
    // The client only writes, and closing a socket with unread tickets would reset the connection.
    server.send_tls13_tickets = 0;

    let client = ClientConnection::new(client.into(), SERVER_NAME.try_into()?)?;
    Ok((client, ServerConnection::new(server.into())?))
}
