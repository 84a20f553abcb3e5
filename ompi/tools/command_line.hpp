// The options of one subcommand. Only command_line.cpp includes CLI11, which is slow to compile.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace hwsplit::tool {

// A mistake in how the command was started. Every rank has it, so it is printed once for the job.
struct usage_error : std::invalid_argument {
    using std::invalid_argument::invalid_argument;
};

// Thrown for --help and --version: main prints the text, and exits with status 0.
struct help_request {
    std::string text;
};

// Each `add_` call names a variable, which `parse` sets if the option is given. No value may be
// empty or look like another option.
class command_line {
public:
    // `name` is such as "hwsplit plan".
    command_line(const std::string& name, const std::string& description);
    ~command_line();

    void add_flag(const char* name, bool& value, const char* help);
    void add_number(const char* name, const char* placeholder, std::optional<int>& value, int least,
                    int most, const char* help);
    void add_text(const char* name, const char* placeholder, std::optional<std::string>& value,
                  const char* help);
    // May be repeated; the values are joined with commas.
    void add_list(const char* name, const char* placeholder, std::string& value, const char* help);

    // "-" is the standard stream. An output that would overwrite an input or another output is
    // refused. Read with opal::read_file, and write with opal::replace_file.
    void add_input_file(const char* name, std::optional<std::string>& path, const char* help);
    void add_output_file(const char* name, std::optional<std::string>& path, const char* help);

    // The program and its arguments, from after "--" or from the first word that is no option.
    // They end with a null pointer, as execvp wants.
    void add_program(char**& arguments);

    void require(const char* name);
    void exclude(const char* name, const char* other);
    void set_footer(const std::string& text);

    // Ignores argv[0]. Throws `usage_error` or `help_request`.
    void parse(int argc, char** argv);

private:
    struct state;
    std::unique_ptr<state> state_;
};

} // namespace hwsplit::tool
