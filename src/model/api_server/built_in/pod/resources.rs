//! A container's requests and limits.

use crate::model::api_server::field::Field;
use crate::model::api_server::names::Syntax;
use crate::model::api_server::quantity;

pub fn check(resources: &Field<'_>) {
    let (requests, limits) = (resources.at("requests"), resources.at("limits"));
    for (name, amount) in requests.entries().chain(limits.entries()) {
        check_amount(name, &amount);
    }
    for (name, request) in requests.entries() {
        let limit = limits.key(name);
        let requested = rounded(&request);
        let is_exact = is_extended(name) || name.starts_with("hugepages-");
        if limits.value.get(name).is_none() {
            if is_exact {
                limit.refuse("is required, since this resource cannot be overcommitted");
            }
        } else if is_exact && requested != rounded(&limit) {
            request.refuse_value(&format!("must equal its limit of {}", limit.quoted()));
        } else if requested > rounded(&limit) {
            request.refuse_value(&format!(
                "must not be more than its limit of {}",
                limit.quoted()
            ));
        }
    }
}

/// The amount in thousandths, to which the server rounds it up.
fn rounded(amount: &Field<'_>) -> f64 {
    (quantity::of(amount.value).unwrap_or_default() * 1000.0).ceil()
}

/// Whether a resource is one that a device plugin or an administrator adds, such as `example.com/gpu`.
fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

fn check_amount(name: &str, amount: &Field<'_>) {
    amount.check_key(Syntax::QualifiedName);
    let is_standard =
        ["cpu", "memory", "ephemeral-storage"].contains(&name) || name.starts_with("hugepages-");
    if !is_standard && !name.contains('/') {
        amount.refuse(
            "is not a resource: use `cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE` or a name with a prefix",
        );
    }
    let number = quantity::of(amount.value).unwrap_or_default();
    if number < 0.0 {
        amount.refuse_value("must not be negative");
    } else if is_extended(name) && rounded(amount) % 1000.0 != 0.0 {
        amount.refuse_value("must be a whole number");
    }
}
