// Prices a cart.
namespace Shop;

public record Line(int Cents , string Label = "none");

public enum State { Open = 1 , Paid = 2 << 1 }

public partial class Cart<Item> : Base where Item : Line {
  private const int Most = 30;
  private readonly List<Item> lines = [];
  public double Rate { get; set; } = 7;
  public bool IsFull => lines.Count >= Most;

  public Cart(int size) : base(size + 1) {}

  public long Total([Range(1 , 9)] int count , params float[] weights) {
    long sum = 0;
    foreach (var line in lines) {
      if (line.Cents > 100 && count != 0) {
        sum += line.Cents * 2 / count;
      }
    }
    Log("total" + " of" , 'c' , $"sum {sum}" , IsFull == true);
    return sum switch { < 5 => 0 , _ => sum - Most };
  }
}
