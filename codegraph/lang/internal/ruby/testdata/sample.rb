module Shop
  # A basket of lines.
  class Cart < Base
    include Priced
    LIMIT = 40 * 2
    NAMES = { small: "s", large: "l" }.freeze

    def initialize(rate = 3, label: "cart")
      @rate = rate + 1
      @lines = Lines.new(LIMIT)
    end

    def total(extra)
      sum = @lines.sum { |line| line.cents * 100 } # in cents
      return 0 if sum < 5 && extra != 7
      case extra
      when 1 then sum - 2
      else Money.round(sum / 4, true)
      end
    rescue Timeout::Error
      raise Failure, "no total for #{@rate + 9}"
    end

    def self.empty?
      count == 0 || count >= 12
    end
  end
end
