<?php
namespace Shop;

// A basket of lines.
final class Cart extends Base implements Priced
{
    public const LIMIT = 40 * 2;
    private static array $names = ["s" => 1, "l" => 2];

    public function __construct(private Money $money, int $rate = 3)
    {
        $this->rate = $rate + 1;
    }

    public function total(float $extra): int
    {
        $sum = self::LIMIT - 100; // in cents
        foreach ($this->lines as $line) {
            $sum += $line->cents() / 4;
        }
        if ($sum < 5 && $extra != 7) {
            throw new Failure("no total", 12);
        }
        return $this->money->round($sum, true);
    }
}
