// A thread that exists, and does nothing, for as long as the object does.
#pragma once

#include <unistd.h>

#include <future>
#include <thread>

namespace test {

class parked_thread {
public:
    parked_thread()
        : thread_([this, released = release_.get_future()] {
              started_.set_value(gettid());
              released.wait();
          }),
          id_(start_.get()) {}
    parked_thread(const parked_thread&) = delete;
    parked_thread& operator=(const parked_thread&) = delete;
    ~parked_thread() {
        release_.set_value();
        thread_.join();
    }

    pid_t id() const { return id_; }

private:
    std::promise<pid_t> started_;
    std::future<pid_t> start_ = started_.get_future();
    std::promise<void> release_;
    std::thread thread_;
    pid_t id_;
};

} // namespace test
