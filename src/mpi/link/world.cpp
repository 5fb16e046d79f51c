#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <list>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "mpi/link/entry.hpp"

namespace pathsweep::mpi {
namespace {

constexpr std::size_t kLargestPiece = 1U << 30U;  // MPI counts bytes in an int
constexpr std::size_t kEagerBytes = 4000;         // these leave without the receiver's consent
constexpr double kSecondsAwake = 2e-4;            // members of a group mostly arrive within this

/// A rank's trainer and its messenger take turns at MPI, as more builds allow that than allow both
/// at once. Neither holds the turn while it waits for a rank that may be busy.
std::mutex turn;

void await(MPI_Request& request) {
    for (const Stopwatch waiting;;) {
        int complete = 0;
        {
            const std::scoped_lock lock(turn);
            MPI_Test(&request, &complete, MPI_STATUS_IGNORE);
        }
        if (complete != 0) return;
        // A yield would give a busy neighbour a whole time slice, and a nap does not.
        if (waiting.seconds() > kSecondsAwake)
            std::this_thread::sleep_for(sweep::nap_after(waiting));
    }
}

/// `start` begins a non-blocking operation, which is then awaited.
template <class Start>
void complete(const Start& start) {
    MPI_Request request = MPI_REQUEST_NULL;
    {
        const std::scoped_lock lock(turn);
        start(&request);
    }
    await(request);
}

class Communicator final : public sweep::Collectives {
public:
    explicit Communicator(MPI_Comm handle) : handle_(handle) {
        MPI_Comm_rank(handle_, &rank_);
        MPI_Comm_size(handle_, &size_);
    }

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return size_; }

    [[nodiscard]] std::string exchange(char word) override {
        std::string words(size_, word);
        complete([&](MPI_Request* request) {
            MPI_Iallgather(&word, 1, MPI_CHAR, words.data(), 1, MPI_CHAR, handle_, request);
        });
        return words;
    }

    void sum(std::span<float> values) override {
        for (std::size_t start = 0; start < values.size(); start += kLargestPiece) {
            const auto count = static_cast<int>(std::min(kLargestPiece, values.size() - start));
            complete([&](MPI_Request* request) {
                MPI_Iallreduce(MPI_IN_PLACE, &values[start], count, MPI_FLOAT, MPI_SUM, handle_,
                               request);
            });
        }
    }

    void broadcast(std::string& bytes, int root) override {
        std::uint64_t size = bytes.size();
        complete([&](MPI_Request* request) {
            MPI_Ibcast(&size, 1, MPI_UINT64_T, root, handle_, request);
        });
        bytes.resize(size);
        for (std::size_t start = 0; start < size; start += kLargestPiece) {
            const auto count = static_cast<int>(std::min(kLargestPiece, size - start));
            complete([&](MPI_Request* request) {
                MPI_Ibcast(&bytes[start], count, MPI_BYTE, root, handle_, request);
            });
        }
    }

private:
    MPI_Comm handle_;
    int rank_ = 0;
    int size_ = 1;
};

MPI_Comm initialise() {
    int granted = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted);
    if (granted < MPI_THREAD_SERIALIZED) {
        throw std::runtime_error(
            "this MPI lacks MPI_THREAD_SERIALIZED\n  build with one that has it");
    }
    return MPI_COMM_WORLD;
}

/// Of each rank of `node`, the cores in its affinity mask.
std::vector<std::vector<int>> masks_of(MPI_Comm node) {
    const int size = Communicator(node).size();
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
    std::vector<cpu_set_t> sets(size);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, sets.data(), sizeof own, MPI_BYTE, node);

    std::vector<std::vector<int>> masks(size);
    for (int other = 0; other < size; ++other) {
        for (int core = 0; core < CPU_SETSIZE; ++core) {
            if (CPU_ISSET(core, &sets[other])) masks[other].push_back(core);
        }
    }
    return masks;
}

/// MPI's own errors end the whole job, which its next run resumes.
class MpiWorld final : public World {
public:
    MpiWorld() {
        MPI_Comm node = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
        MPI_Comm_rank(node, &rank_on_node_);
        cores_ = share_cores(masks_of(node))[rank_on_node_];
        MPI_Comm_free(&node);
    }
    ~MpiWorld() override {
        for (Outgoing& piece : outgoing_) await(piece.request);
        // MPI_Finalize need not wait for rank 0, and a launcher may end it once others have gone.
        (void)all_.exchange(' ');
        MPI_Finalize();
    }

    [[nodiscard]] int rank() const override { return all_.rank(); }
    [[nodiscard]] int size() const override { return all_.size(); }
    [[nodiscard]] int rank_on_node() const override { return rank_on_node_; }
    [[nodiscard]] int cores() const override { return cores_; }

    void abort(int status) override {
        const std::scoped_lock lock(turn);
        MPI_Abort(MPI_COMM_WORLD, status);
    }

    [[nodiscard]] sweep::Collectives* form_groups(int members) override {
        const bool left_over = rank() >= size() - size() % members;
        MPI_Comm group = MPI_COMM_NULL;
        MPI_Comm_split(MPI_COMM_WORLD, left_over ? MPI_UNDEFINED : rank() / members, 0, &group);
        return left_over ? nullptr : &group_.emplace(group);
    }

    void broadcast(std::string& bytes) override { all_.broadcast(bytes, 0); }

    /// A message ends with its first piece that is not of the largest size.
    void send(int receiver, std::string_view bytes) override {
        std::unique_lock lock(turn);
        for (std::size_t start = 0; start <= bytes.size(); start += kLargestPiece) {
            Outgoing& piece =
                outgoing_.emplace_back(std::string(bytes.substr(start, kLargestPiece)));
            MPI_Isend(piece.bytes.data(), static_cast<int>(piece.bytes.size()), MPI_BYTE, receiver,
                      0, MPI_COMM_WORLD, &piece.request);
        }
        lock.unlock();
        // A long message moves only while both ends attend to it. Rank 0 never waits for that, or
        // it and a rank that is sending too would wait for each other.
        if (bytes.size() <= kEagerBytes || rank() == 0) return;
        for (Outgoing& piece : outgoing_) await(piece.request);
    }

    [[nodiscard]] std::optional<sweep::Envelope> try_receive() override {
        const std::scoped_lock lock(turn);
        outgoing_.remove_if([](Outgoing& piece) {
            int delivered = 0;
            MPI_Test(&piece.request, &delivered, MPI_STATUS_IGNORE);
            return delivered != 0;
        });
        int waiting = 0;
        MPI_Status status;
        // A probe that finds nothing fetches what has arrived, and only the next one sees that.
        for (int probe = 0; probe < 2 && waiting == 0; ++probe) {
            MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status);
        }
        if (waiting == 0) return std::nullopt;
        sweep::Envelope envelope{.sender = status.MPI_SOURCE};
        for (int size = kLargestPiece; size == kLargestPiece;) {
            MPI_Probe(envelope.sender, 0, MPI_COMM_WORLD, &status);
            MPI_Get_count(&status, MPI_BYTE, &size);
            const std::size_t start = envelope.bytes.size();
            envelope.bytes.resize(start + size);
            MPI_Recv(&envelope.bytes[start], size, MPI_BYTE, envelope.sender, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        }
        return envelope;
    }

private:
    struct Outgoing {
        std::string bytes;
        MPI_Request request = MPI_REQUEST_NULL;
    };

    Communicator all_{initialise()};
    std::optional<Communicator> group_;
    /// MPI_Send would spin until the receiver woke from its nap.
    std::list<Outgoing> outgoing_;
    int rank_on_node_ = 0;
    int cores_ = 1;
};

}  // namespace
}  // namespace pathsweep::mpi

pathsweep::mpi::World* pathsweep_start_mpi() { return new pathsweep::mpi::MpiWorld(); }
