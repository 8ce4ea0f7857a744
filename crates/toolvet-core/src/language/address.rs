//! The form of a URL that may be shown or stored. The name of a stored sign-in depends on it.

/// A URL less its credentials, query and hash. Any other name stays as it is.
pub fn without_credentials(page: &str) -> String {
    let Some((scheme, rest)) =
        page.split_once("://").filter(|(scheme, _)| scheme.chars().all(|c| c.is_ascii_alphanumeric()))
    else {
        return page.into();
    };
    let rest = rest.split(['?', '#']).next().unwrap_or_default();
    let (authority, path) = rest.find('/').map_or((rest, "/"), |at| rest.split_at(at));
    format!("{scheme}://{}{path}", authority.rsplit('@').next().unwrap_or_default())
}
