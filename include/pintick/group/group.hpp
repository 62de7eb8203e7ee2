#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/pack.hpp"

namespace pintick::mpi {

// An error that every rank of the communicator throws together, so none is left waiting.
class AgreedError : public Error {
 public:
  using Error::Error;
};

}  // namespace pintick::mpi

namespace pintick::group_detail {

enum class Operator { min, max, sum };

// A communicator without mpi.h, so that code written against it is compiled once for every MPI and
// also runs in a process that has none. All but the first four members are collective.
class Group {
 public:
  Group() = default;
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  virtual ~Group() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual int world_size() const = 0;
  virtual std::string host_name() const = 0;

  virtual void barrier() const = 0;
  // The early ranks sleep, where barrier() may spin.
  virtual void sleeping_barrier() const = 0;
  // Replaces each of `values` with its reduction over all ranks.
  virtual void reduce(std::span<double> values, Operator operation) const = 0;
  // These two throw AgreedError for more than 2 GiB. Only rank 0 gets the gathered strings.
  virtual std::string broadcast_bytes(std::string bytes, int root) const = 0;
  virtual std::vector<std::string> gather_bytes(const std::string& bytes) const = 0;

  // The same ranks, with messages that cannot match the application's.
  virtual std::unique_ptr<Group> duplicate() const = 0;
  // The ranks with the same `color`, ordered by `key` and then by rank. Null if `color` is unset.
  virtual std::unique_ptr<Group> split(std::optional<int> color, int key) const = 0;
  // The ranks that can share memory with this one.
  virtual std::unique_ptr<Group> split_by_host() const = 0;

  // The ranks that pass true. Null on the others.
  std::unique_ptr<Group> select(bool is_member) const;

  double reduce_min(double value) const;
  double reduce_max(double value) const;
  double reduce_sum(double value) const;
  bool is_true_on_any_rank(bool value) const;

  // `root`'s value, on every rank.
  template <class T>
  T broadcast(const T& value, int root = 0) const {
    const std::string bytes =
        broadcast_bytes(rank() == root ? base_detail::pack(value) : std::string(), root);
    return base_detail::unpack<T>(bytes.data());
  }

  // Every rank's value, in rank order, on rank 0. Empty elsewhere.
  template <class T>
  std::vector<T> gather(const T& value) const {
    std::vector<T> values;
    for (const std::string& bytes : gather_bytes(base_detail::pack(value)))
      values.push_back(base_detail::unpack<T>(bytes.data()));
    return values;
  }

  // Every rank's list, joined in rank order, on rank 0.
  template <class T>
  std::vector<T> concatenate(const std::vector<T>& local) const {
    std::vector<T> all;
    for (const auto& part : gather(local)) all.insert(all.end(), part.begin(), part.end());
    return all;
  }

  // Runs `set_up`, which must not communicate. If it throws on any rank, all throw an AgreedError
  // with the message of the lowest such rank.
  template <class SetUp>
  void agree(SetUp&& set_up) const {
    std::optional<std::string> message;
    try {
      set_up();
    } catch (const std::exception& error) {
      message = error.what();
    }
    throw_if_any_failed(message);
  }

 private:
  void throw_if_any_failed(const std::optional<std::string>& local_message) const;
};

}  // namespace pintick::group_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/group/group.ipp"
#endif
