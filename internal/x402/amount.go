package x402

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Amount is whole micro-dollars, which are also USDC's units.
type Amount int64

// MaxAmount bounds a payment and a price, so that a slip of the finger is refused.
const (
	Dollar    Amount = 1_000_000
	MaxAmount        = 1000 * Dollar

	decimals = 6
)

// ParseUSD reads dollars, such as 5 or 0.25, exactly. Its errors do not repeat
// the text, which may be a secret pasted in the wrong place.
func ParseUSD(text string) (Amount, error) {
	text, negative := strings.CutPrefix(strings.TrimSpace(text), "-")
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "$"), ".")
	if digits := whole + fraction; digits == "" || strings.Trim(digits, "0123456789") != "" {
		return 0, errors.New("the amount is not a number of dollars; write it as 5 or 0.25")
	}
	if negative {
		return 0, errors.New("the amount is negative; write it as 5 or 0.25")
	}
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > decimals {
		return 0, errors.New("the amount is finer than USDC's smallest unit; give at most 6 decimal places")
	}
	units, err := strconv.ParseInt(whole+fraction+strings.Repeat("0", decimals-len(fraction)), 10, 64)
	if err != nil || Amount(units) > MaxAmount {
		return 0, fmt.Errorf("the amount is over memo's limit of %s; give a smaller one", MaxAmount)
	}
	return Amount(units), nil
}

// ParseDeposit is ParseUSD for an amount to pay.
func ParseDeposit(text string) (Amount, error) {
	amount, err := ParseUSD(text)
	if err == nil && amount == 0 {
		err = errors.New("the amount is zero; give one such as 5 or 0.25")
	}
	return amount, err
}

// String spells every digit that matters, as in $5.00 and -$0.002.
func (a Amount) String() string {
	if a < 0 {
		return "-$" + (-a).Decimal()
	}
	return "$" + a.Decimal()
}

// Decimal spells an amount that is not negative in dollars, without a sign.
func (a Amount) Decimal() string {
	fraction := fmt.Sprintf("%06d", int64(a%Dollar))
	return fmt.Sprintf("%d.%s%s", int64(a/Dollar), fraction[:2], strings.TrimRight(fraction[2:], "0"))
}

// Units spells the amount as the protocol does.
func (a Amount) Units() string { return strconv.FormatInt(int64(a), 10) }

// Float is for display alone.
func (a Amount) Float() float64 { return float64(a) / float64(Dollar) }
