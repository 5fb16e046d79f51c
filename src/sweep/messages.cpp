#include "sweep/messages.hpp"

#include <algorithm>
#include <set>
#include <thread>
#include <utility>

#include "pathsweep/store/bytes.hpp"

namespace pathsweep::sweep {
namespace {

using namespace std::chrono_literals;

/// To rank 0.
struct Message {
    enum Kind : std::uint8_t { finished, forecast, idle, remark, stopping, faulty, leaving };
    Kind kind = leaving;
    std::uint64_t number = 0;  ///< of a unit, or the ticket of an `idle` thread
    double seconds_left = 0;
    store::Result result;
    Appetite appetite;
    std::string text;  ///< a `remark`, or why it is `stopping` unless for a signal
    Fault fault;
};

void fields(auto& visit, Message& all) {
    visit(all.kind, all.number, all.seconds_left, all.result, all.appetite, all.text, all.fault);
}

/// From rank 0. Nothing follows a `farewell`, so no message is left unreceived.
struct Answer {
    enum Kind : std::uint8_t { work, stop, farewell };
    Kind kind = farewell;
    std::uint64_t ticket = 0;
    Assignment assignment;
};

void fields(auto& visit, Answer& all) { visit(all.kind, all.ticket, all.assignment); }

}  // namespace

void Relay::post(std::string bytes) {
    const std::scoped_lock lock(mutex_);
    outbox_.push_back(std::move(bytes));
    posted_.notify_one();
}

Assignment Relay::next(const Appetite& appetite) {
    std::unique_lock lock(mutex_);
    const std::uint64_t ticket = tickets_++;
    std::future<Assignment> answer = unanswered_[ticket].get_future();
    lock.unlock();
    post(store::encode(Message{.kind = Message::idle, .number = ticket, .appetite = appetite}));
    return answer.get();
}

void Relay::foresee(std::uint64_t unit, double seconds_left) {
    post(store::encode(
        Message{.kind = Message::forecast, .number = unit, .seconds_left = seconds_left}));
}

void Relay::report(std::uint64_t unit, const store::Result& result) {
    post(store::encode(Message{.kind = Message::finished, .number = unit, .result = result}));
}

void Relay::abandon(const std::string& error) {
    post(store::encode(Message{.kind = Message::stopping, .text = error}));
    stop_ = true;
}

void Relay::report_fault(const Fault& fault) {
    post(store::encode(Message{.kind = Message::faulty, .fault = fault}));
    stop_ = true;
}

void Relay::remark(const std::string& line) {
    post(store::encode(Message{.kind = Message::remark, .text = line}));
}

void Relay::serve(Transport& ranks, WorkerPool& pool) {
    Stopwatch silence;
    bool stop_is_known = false;
    for (bool leaving = false; !leaving;) {
        leaving = pool.can_leave();
        std::vector<std::string> outgoing;
        {
            std::unique_lock lock(mutex_);
            const auto nap = unanswered_.empty() ? 20ms : nap_after(silence);
            if (!leaving) posted_.wait_for(lock, nap, [&] { return !outbox_.empty(); });
            outgoing.swap(outbox_);
        }
        if (stop_ && !std::exchange(stop_is_known, true)) {
            outgoing.push_back(store::encode(Message{.kind = Message::stopping}));
        }
        if (leaving) outgoing.push_back(store::encode(Message{.kind = Message::leaving}));
        for (const std::string& bytes : outgoing) ranks.send(0, bytes);
        if (!outgoing.empty()) silence = {};

        while (const auto envelope = leaving ? receive(ranks) : ranks.try_receive()) {
            auto answer = store::decode<Answer>(envelope->bytes);
            if (answer.kind == Answer::farewell) return;
            if (answer.kind == Answer::stop) {
                stop_ = stop_is_known = true;
                continue;
            }
            const std::scoped_lock lock(mutex_);
            unanswered_.extract(answer.ticket).mapped().set_value(std::move(answer.assignment));
        }
    }
}

void serve_ranks(Coordinator& coordinator, Transport& ranks, std::atomic<bool>& stop) {
    std::set<int> present;
    for (int rank = 1; rank < ranks.size(); ++rank) present.insert(rank);
    Stopwatch silence;
    const auto is_stranded = [&](int rank) { return coordinator.is_stranded(rank); };
    for (bool stop_is_known = false; !std::ranges::all_of(present, is_stranded);) {
        coordinator.show_progress();
        if (stop && !std::exchange(stop_is_known, true)) {
            for (const int rank : present) ranks.send(rank, store::encode(Answer{Answer::stop}));
        }
        const std::optional<Envelope> envelope = ranks.try_receive();
        if (!envelope) {
            std::this_thread::sleep_for(nap_after(silence));
            continue;
        }
        const auto message = store::decode<Message>(envelope->bytes);
        if (message.kind == Message::finished) {
            coordinator.report(message.number, message.result);
        } else if (message.kind == Message::forecast) {
            coordinator.foresee(message.number, message.seconds_left);
        } else if (message.kind == Message::idle) {
            const Answer answer{Answer::work, message.number,
                                coordinator.next_for(envelope->sender, message.appetite)};
            ranks.send(envelope->sender, store::encode(answer));
        } else if (message.kind == Message::leaving) {
            ranks.send(envelope->sender, store::encode(Answer{Answer::farewell}));
            present.erase(envelope->sender);
        } else if (message.kind == Message::remark) {
            coordinator.remark(message.text);
        } else if (message.kind == Message::faulty) {
            coordinator.report_fault(message.fault);
        } else if (message.text.empty()) {
            stop = true;
        } else {
            coordinator.abandon("rank " + std::to_string(envelope->sender) + ": " + message.text);
        }
        silence = {};
    }
}

}  // namespace pathsweep::sweep
