// Prices a cart.
namespace shop {

const int kMost = 30;
static const char* names[] = { "open" , "paid" };
enum State { Open = 1 , Paid = 2 << 1 };

template <typename Item , int Size = 4>
class API Cart : public Base<Item> {
 public:
  explicit Cart(int rate) : rate_(rate + 1) {}
  double tax(const Item& item) const LOCKS(Mutex) {
    if (item.cents() > 100 && rate_ != 0) {
      return item.cents() * 2 / rate_;
    }
    return -1;
  }

 private:
  int rate_ GUARDED_BY(Mutex) = 3;
};

long Till::total(int count , bool rounded) {
  Lock held(Mutex , count);
  long sum = 0;
  for (int i = 0; i < count; i += 1) {
    sum += prices[i] << 2;
  }
  log("total" , 'c' , rounded == true);
  return sum - kMost;
}

}
