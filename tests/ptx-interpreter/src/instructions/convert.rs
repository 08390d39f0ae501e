//! `cvt`

use anyhow::Result;

use super::float::Treatment;
use crate::decode::Decoder;
use crate::real::{Format, NEAREST, Round};
use crate::types::{Type, ones};

pub fn decode(it: &mut Decoder) -> Result<()> {
    let (to, from) = (it.take_type()?, it.take_type()?);
    match (to.format(), from.format()) {
        (None, None) if it.take("sat") => it.compute([from], move |[a]| to.saturate(from.value(a))),
        (None, None) => it.compute([from], move |[a]| to.extend(from.extend(a))),
        (None, Some(format)) => to_integer(it, to, from, format),
        (Some(format), None) => {
            let (round, treatment) = (it.take_rounding("").unwrap_or(NEAREST), Treatment::take(it, to)?);
            it.compute([from], move |[a]| treatment.result(format.round_integer(from.value(a), round)))
        }
        (Some(_), Some(format)) => between_reals(it, to, from, format),
    }
}

#[inline]
fn whole(value: f64, round: Round) -> f64 {
    match round {
        Round::NearestTiesToEven => value.round_ties_even(),
        Round::NearestTiesToAway => value.round(),
        Round::TowardZero => value.trunc(),
        Round::TowardNegative => value.floor(),
        Round::TowardPositive => value.ceil(),
    }
}

fn to_integer(it: &mut Decoder, to: Type, from: Type, format: Format) -> Result<()> {
    let (round, flushes) = (it.take_rounding("i").unwrap_or(Round::TowardZero), it.take("ftz"));
    // It saturates with or without this.
    it.take("sat");
    let for_nan = if format == Format::Double || to.bits == 64 { to.extend(1 << (to.bits - 1)) } else { 0 };
    it.compute([from], move |[a]| match whole(format.widen(if flushes { format.flush(a) } else { a }), round) {
        value if value.is_nan() => for_nan,
        value => to.saturate(if to.is_signed() { (value as i64).into() } else { (value as u64).into() }),
    })
}

fn between_reals(it: &mut Decoder, to: Type, from: Type, source: Format) -> Result<()> {
    let (to_whole, round) = (it.take_rounding("i"), it.take_rounding("").unwrap_or(NEAREST));
    let (stays_finite, mut treatment) = (it.take("satfinite"), Treatment::take(it, to)?);
    // `.ftz` applies only to floats.
    let (target, flushes_operand) = (treatment.format, treatment.flushes && source == Format::Single);
    treatment.flushes &= target == Format::Single;
    let keeps_payload = source == Format::Double || target == Format::Double;

    let convert = move |number: u64| {
        let value = source.widen(if flushes_operand { source.flush(number) } else { number });
        let value = to_whole.map_or(value, |round| whole(value, round));
        let limit = if stays_finite { target.widen(target.largest()) } else { f64::INFINITY };
        treatment.result(match value.is_nan() {
            // A card cuts off a NaN's low bits, and `.satfinite` then steps it back as it does an infinity.
            true if round == Round::NearestTiesToAway => (number & !ones(13)) - (u64::from(stays_finite) << 13),
            true if !keeps_payload => target.nan(),
            _ => target.narrow(value.clamp(-limit, limit), round),
        })
    };
    let pair = move |high: u64, low: u64| convert(high) << to.bits | convert(low) & ones(to.bits);
    match (to.is_pair, from.is_pair) {
        (true, true) => it.compute([from], move |[a]| pair(a >> from.bits, a)),
        (true, false) => it.compute([from; 2], move |[high, low]| pair(high, low)),
        _ => it.compute([from], move |[a]| convert(a)),
    }
}
