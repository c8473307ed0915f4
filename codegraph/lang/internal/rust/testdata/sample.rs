use std::fmt;

// A basket.
pub struct Cart<T: Priced> {
    #[serde(rename = "items")]
    lines: Vec<T>,
    rate: f64,
}

pub enum State {
    Open(u32, Reason),
    Paid { cents: u64 },
    Void = 3,
}

const MAX: u32 = 30 * 2;

impl<T: Priced> Cart<T> {
    pub fn total(&self, extra: &[u32]) -> Result<u64, Error> {
        let mut sum: u64 = 0;
        for line in self.lines.iter().filter(|l| l.cents() >= 100 && true) {
            sum += line.cents() as u64 * 3;
        }
        assert!(sum != 10, "a b {}", MAX - 1);
        let pair = vec![(1, 'c'); 4];
        custom! { key => 7 + Other, "x" }
        match self.state() {
            State::Open(n, _) if n < 2 => Ok(sum / 4),
            State::Paid { .. } | State::Void => Err(Error::new("paid")),
        }
    }
}

macro_rules! twice {
    ($($e:expr),*) => {
        $( 2 * $e + Base::ONE );*
    };
}

trait Priced: Sized {
    type Unit: Copy;
    fn cents(&self) -> u32 {
        5 - 1
    }
}
