//! Signing in to a hosted MCP server and out again, with the SDK's OAuth flow.

mod app;
mod flow;
mod redirect;
mod renewal;
mod revocation;
mod store;

use anyhow::{Context, Result, ensure};
use rmcp::transport::auth::WWWAuthenticateParams;
use toolvet_core::language::phrase::code_list;
use url::{Host, Url};

use self::flow::SignIn;
pub(crate) use self::renewal::{Freshness, token};
use self::store::Slot;
use crate::sources::Denial;
use crate::{Exit, args, console, secrets, sources};

const NO_FOLDER: &str = "there is no home folder to keep a sign-in in";
/// The first sign-in, and one for each wider scope that the server then asks for.
const MOST_SIGN_INS: usize = 3;

/// Whether a token sent to this URL is safe from being read on the way: the URL is HTTPS, or HTTP on loopback.
fn is_private(url: &Url) -> bool {
    let is_loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback)
}

fn parsed(url: &str) -> Result<Url> {
    secrets::keep_url(url);
    Url::parse(url).ok().filter(Url::has_host).context("give the server's URL, which starts with https://")
}

/// The scopes that a 403 says the token lacks.
fn lacking_scopes(url: &str, denial: &Denial) -> Vec<String> {
    let challenge = denial.challenge.as_deref().zip(Url::parse(url).ok()).filter(|_| denial.is_forbidden);
    let scope = challenge.and_then(|(header, url)| WWWAuthenticateParams::parse(header, &url).scope);
    scope.unwrap_or_default().split_whitespace().map(String::from).collect()
}

/// A command to paste. A part of the address that may be a key is never shown, so such an address is left to the user.
fn command_for(words: &str, url: &str) -> String {
    match secrets::server_address(url) {
        address if address.contains("***") => format!("`toolvet {words} URL`, with the server's whole address"),
        address => format!("`toolvet {words} {address}`"),
    }
}

/// What the user can do about a server's refusal.
pub(crate) fn advice(url: &str, denial: &Denial, was_signed_in: bool) -> String {
    let command = command_for("login", url);
    match &lacking_scopes(url, denial)[..] {
        [] => format!(
            "sign in{} with {command}, or send a token in a header, as with --header 'Authorization: Bearer ${{TOKEN}}'",
            if was_signed_in { " again" } else { "" }
        ),
        scopes => format!(
            "it needs the scope {}, which {command} asks for, unless --scope names another",
            code_list(scopes, 8)
        ),
    }
}

pub(crate) fn login(args: &args::Login) -> Result<Exit> {
    let url = parsed(&args.url)?;
    ensure!(is_private(&url), "signing in needs https://, except on this machine");
    let slot = Slot::of(&url).context(NO_FOLDER)?;
    let label = secrets::server_address(&args.url);
    let challenge = sources::denial(&args.url, false)?.and_then(|denial| denial.challenge);
    let sign_in = SignIn { args, url: &url, slot: &slot, challenge, timeout: sources::seconds(Some(args.timeout))? };

    // Scopes that the user names are never widened.
    let wider_scopes = || if args.scope.is_empty() { wider_scopes(&args.url, &slot) } else { Ok(None) };
    let mut scopes = wider_scopes()?.unwrap_or_else(|| args.scope.clone());
    for turn in 1..=MOST_SIGN_INS {
        let earlier = slot.read().ok();
        if let Err(error) = sign_in.run(&scopes) {
            let is_open = !slot.is_filled() && sources::try_listing(&args.url).is_ok();
            return Err(error.context(if is_open {
                format!("{label} lists its tools with no sign-in, and none was made")
            } else {
                label
            }));
        }
        revocation::revoke_replaced(earlier, &slot);
        match wider_scopes()?.filter(|wider| turn < MOST_SIGN_INS && !wider.iter().all(|scope| scopes.contains(scope)))
        {
            Some(wider) => scopes = wider,
            None => break,
        }
    }
    // One sign-in often covers a whole host, so it also succeeds for a mistyped path. Listing the tools catches that.
    if let Err(error) = sources::try_listing(&args.url) {
        let denial = sources::denial(&args.url, true)?;
        let lacking = denial.as_ref().map(|denial| lacking_scopes(&args.url, denial)).unwrap_or_default();
        ensure!(
            lacking.is_empty() || !lacking.iter().all(|scope| scopes.contains(scope)),
            "signed in, but {label} needs the scope {}, and its sign-in did not grant that; ask its owner for access",
            code_list(&lacking, 8)
        );
        let doubt = if denial.is_some() { "" } else { "; is that the server's whole address?" };
        return Err(error.context(format!("signed in, but {label} lists no tools{doubt}")));
    }
    console::aside(&format!("Signed in. List its tools with {}.", command_for("check --mcp", &args.url)));
    Ok(Exit::Passed)
}

/// The scopes of the stored sign-in, and then those that the server says it lacks. `None` if it names none.
fn wider_scopes(url: &str, slot: &Slot) -> Result<Option<Vec<String>>> {
    let Ok(login) = slot.read() else { return Ok(None) };
    let lacking = sources::denial(url, true)?.map(|denial| lacking_scopes(url, &denial)).unwrap_or_default();
    let granted = login.credentials.granted_scopes.into_iter().filter(|scope| !lacking.contains(scope));
    Ok((!lacking.is_empty()).then(|| granted.chain(lacking.iter().cloned()).collect()))
}

pub(crate) fn logout(url: &str) -> Result<Exit> {
    let slot = Slot::of(&parsed(url)?).context(NO_FOLDER)?;
    let label = secrets::server_address(url);
    if !slot.is_filled() {
        console::aside(&format!("You were not signed in to {label}"));
        return Ok(Exit::Passed);
    }
    let _lock = slot.lock()?;
    let login = slot.read();
    slot.clear()?;
    console::aside(&match login.and_then(|login| revocation::revoke(&login)) {
        Ok(()) => format!("Signed out of {label}, which has revoked the tokens"),
        Err(error) => format!("Signed out of {label}. The tokens are deleted here, but not revoked there: {error:#}"),
    });
    Ok(Exit::Passed)
}
