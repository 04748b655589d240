//! Epilog's arithmetic. A number is a name, which is read and written as JavaScript reads and writes a 64-bit float.

/// The value of a name, which is NaN unless it starts with a number or is one of a few words.
pub(in crate::rulesheet) fn number(name: &str) -> f64 {
    match name {
        "blank" | "false" => 0.0,
        "true" => 1.0,
        "infinity" => f64::INFINITY,
        "neginfinity" => f64::NEG_INFINITY,
        _ => {
            let digits = name.find(|letter: char| !letter.is_ascii_digit() && !"+-.eE".contains(letter));
            let mut ends = (1..=digits.unwrap_or(name.len()).min(LONGEST)).rev();
            ends.find_map(|end| name[..end].parse().ok()).unwrap_or(f64::NAN)
        }
    }
}

/// No more letters of a name than this are read as a number.
const LONGEST: usize = 64;

/// A comparison takes only a name that is a number from end to end.
pub(super) fn strict_number(name: &str) -> f64 {
    name.parse().ok().filter(|number: &f64| number.is_finite()).unwrap_or(f64::NAN)
}

pub(super) fn name_of(number: f64) -> String {
    match number {
        f64::INFINITY => "infinity".to_owned(),
        f64::NEG_INFINITY => "neginfinity".to_owned(),
        0.0 => "0".to_owned(),
        _ if number.abs() >= 1e21 => format!("{number:e}").replace('e', "e+"),
        _ if number.abs() < 1e-6 => format!("{number:e}"),
        _ => number.to_string(),
    }
}

type OfTwo = fn(f64, f64) -> f64;

fn of_one(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "abs" => f64::abs,
        "floor" => f64::floor,
        "ceil" => f64::ceil,
        "trunc" => f64::trunc,
        // A half goes up, even below zero.
        "round" => |x| if x - x.floor() >= 0.5 { x.ceil() } else { x.floor() },
        "fround" => |x| f64::from(x as f32),
        "sign" => |x| if x == 0.0 { x } else { x.signum() },
        "sqrt" => f64::sqrt,
        "cbrt" => libm::cbrt,
        "exp" => libm::exp,
        "expm1" => libm::expm1,
        "log" => libm::log,
        "log2" => libm::log2,
        "log10" => libm::log10,
        "log1p" => libm::log1p,
        "sin" => libm::sin,
        "cos" => libm::cos,
        "tan" => libm::tan,
        "asin" => libm::asin,
        "acos" => libm::acos,
        "atan" => libm::atan,
        "sinh" => libm::sinh,
        "cosh" => libm::cosh,
        "tanh" => libm::tanh,
        "asinh" => libm::asinh,
        "acosh" => libm::acosh,
        "atanh" => libm::atanh,
        "bitnot" => |x| -x - 1.0,
        _ => return None,
    })
}

/// The functions that combine their arguments from the left, each with its value for none.
fn of_many(name: &str) -> Option<(OfTwo, f64)> {
    Some(match name {
        "plus" => (|x, y| x + y, 0.0),
        "minus" => (|x, y| x - y, f64::NAN),
        "times" => (|x, y| x * y, 1.0),
        "quotient" => (|x, y| x / y, f64::NAN),
        "remainder" => (|x, y| x % y, f64::NAN),
        "max" => (f64::max, f64::NEG_INFINITY),
        "min" => (f64::min, f64::INFINITY),
        "pow" => (libm::pow, f64::NAN),
        "atan2" => (libm::atan2, f64::NAN),
        "hypot" => (libm::hypot, 0.0),
        "bitand" => (|x, y| (x as i64 & y as i64) as f64, f64::NAN),
        "bitior" => (|x, y| (x as i64 | y as i64) as f64, f64::NAN),
        "bitlsh" => (|x, y| (x * libm::exp2(y)).floor(), f64::NAN),
        _ => return None,
    })
}

/// The functions whose one argument is a list of numbers.
pub(super) fn of_list(name: &str) -> Option<fn(&[f64]) -> f64> {
    fn greatest(list: &[f64]) -> f64 {
        list.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }
    fn least(list: &[f64]) -> f64 {
        list.iter().copied().fold(f64::INFINITY, f64::min)
    }
    fn mean(list: &[f64]) -> f64 {
        list.iter().sum::<f64>() / list.len() as f64
    }
    fn variance(list: &[f64]) -> f64 {
        let centre = mean(list);
        mean(&Vec::from_iter(list.iter().map(|x| (x - centre) * (x - centre))))
    }
    fn median(list: &[f64]) -> f64 {
        let mut sorted = list.to_vec();
        sorted.sort_by(f64::total_cmp);
        let outer = list.len().saturating_sub(1) / 2;
        mean(&sorted[outer..list.len() - outer])
    }
    Some(match name {
        "sum" => |list| list.iter().sum(),
        "maximum" => greatest,
        "minimum" => least,
        "range" => |list| greatest(list) - least(list),
        "midrange" => |list| mean(&[greatest(list), least(list)]),
        "mean" => mean,
        "median" => median,
        "variance" => variance,
        "stddev" => |list| variance(list).sqrt(),
        _ => return None,
    })
}

pub(super) fn is_function(name: &str) -> bool {
    of_one(name).is_some() || of_many(name).is_some() || of_list(name).is_some()
}

/// The value of a function that takes numbers, and no list.
pub(super) fn apply(name: &str, args: &[f64]) -> Option<f64> {
    match of_many(name) {
        Some((combine, of_none)) => Some(args.iter().copied().reduce(combine).unwrap_or(of_none)),
        None => Some(of_one(name)?(*args.first()?)),
    }
}
