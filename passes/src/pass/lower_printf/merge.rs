//! Joins calls that have nothing observable between them, because the device's cost is mostly per call.

use super::message::MOST_ARGUMENTS;
use super::plan::{Output, Plan, Returned};

/// Moves each message into the next plan where it can. `plans` are one function's, in order.
pub fn merge(plans: &mut [Plan], mut merged: impl FnMut(&Plan)) {
    let mut carried = None;
    for next in 1..plans.len() {
        let [first, second] = &mut plans[next - 1..=next] else { continue };
        let so_far = carried.take();
        let (Output::Message(earlier), Output::Message(later)) = (&mut first.output, &mut second.output) else {
            continue;
        };
        let count = so_far.unwrap_or_else(|| earlier.device_arguments()) + later.device_arguments();
        let mut following = std::iter::successors(first.call.next(), |inst| inst.next());
        if count <= MOST_ARGUMENTS
            && !matches!(first.result, Returned::Status | Returned::Success)
            && following.find(|&inst| inst == second.call || inst.is_observable()) == Some(second.call)
        {
            earlier.append(std::mem::take(later));
            std::mem::swap(earlier, later);
            carried = Some(count);
            merged(first);
        }
    }
}
