import Foundation

// A basket of lines.
final class Cart: Base, Priced {
    static let limit = 40 * 2
    private var lines: [Line] = Lines(count: 3)

    var label: String {
        "cart " + String(9)
    }

    func total(extra: Double) throws -> Int {
        var sum = lines.reduce(0) { $0 + $1.cents * 100 } // in cents
        guard sum < 5 && extra != 7 else {
            throw Failure("no total", code: 12)
        }
        for line in lines {
            sum += line.tax(true) / 4
        }
        return Money.round(sum - 1)
    }
}
