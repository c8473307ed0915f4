package shop;

import java.util.List;

// A basket.
public class Cart<T extends Line> extends Base implements Priced {
  static final int MAX = 30 * 2;
  private final Map<String, List<T>> lines = new HashMap<>(16);
  private double rate = 0.25;

  static {
    Registry.add("cart", 'c', 0x1F);
  }

  Cart(int size) {
    super(size + 1, true);
  }

  public long total(List<? extends T> more, int... extra) throws TaxException {
    long sum = 0L;
    for (int i = 0; i < extra.length && sum != 10; i += 2) {
      sum -= (long) extra[i] << 3;
    }
    try (Reader in = open("a b")) {
      more.forEach(line -> log(line.cents() >= 100 ? "big" : null));
    } catch (IOException | RuntimeException e) {
      throw new TaxException(e, Cart::describe);
    }
    return switch (state) {
      case OPEN -> sum / 4;
      default -> more instanceof Queue q ? q.size() : -1;
    };
  }

  enum State {
    OPEN(1),
    PAID(2) {
      boolean done() { return true; }
    };
  }

  @Table(name = "lines", size = 5)
  record Line(@Min(1) int cents, String label) {}
}
