//! Rules that report what the chosen targets reject, ignore or dispute.

mod adapt;
mod objector;

registry! {
    widely_rejected::WidelyRejected,
    provider_rejects::ProviderRejects,
    provider_ignores::ProviderIgnores,
    provider_disputed::ProviderDisputed,
    required_order::RequiredOrder,
}
