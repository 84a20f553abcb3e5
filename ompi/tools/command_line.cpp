#include "ompi/tools/command_line.hpp"

#include "ompi/tools/program.hpp"
#include "opal/system/file.hpp"
#include "opal/text/text.hpp"

#include <CLI/CLI.hpp>
#include <hwsplit/config.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <set>
#include <span>

namespace hwsplit::tool {
namespace {

struct named_file {
    std::string option;
    std::string path;
};

// "-" is a file's name, and "-1" a number out of range.
bool looks_like_an_option(std::string_view word) {
    return word.size() > 1 && word[0] == '-' && (word[1] < '0' || word[1] > '9');
}

// CLI11 would read "010" as 8.
int decimal(const char* option, const std::string& given, int least, int most) {
    const std::string_view text = opal::trimmed(given);
    int number = 0;
    const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || rest != text.end() || number < least || number > most)
        throw usage_error(std::string(option) + " takes a number from " + std::to_string(least) +
                          " to " + std::to_string(most) + ", not " + opal::in_quotes(given));
    return number;
}

} // namespace

struct command_line::state {
    state(const std::string& name, const std::string& description) : parser(description, name) {}

    CLI::Option* add_value(const char* name, const char* placeholder, const char* help,
                           std::function<void(const std::string&)> take) {
        const auto take_each = [take = std::move(take)](const CLI::results_t& values) {
            std::ranges::for_each(values, take);
            return true;
        };
        return parser.add_option(name, CLI::callback_t(take_each), help)->type_name(placeholder);
    }

    // The words that are for CLI11, in its reverse order. It would take an option for a missing
    // value, and skip an empty one, as from an unset variable.
    std::vector<std::string> take_options(std::span<char*> words) const {
        std::vector<std::string> options;
        std::set<std::string> seen;
        std::size_t next = 0;
        while (next < words.size()) {
            const std::string word = words[next];
            if (program != nullptr && (word == "--" || !word.starts_with('-'))) {
                next += word == "--" ? 1 : 0;
                break;
            }
            ++next;
            const std::string name = word.substr(0, word.find('='));
            const CLI::Option* option = parser.get_option_no_throw(name);
            if (!looks_like_an_option(word) || option == nullptr)
                throw mistake(
                    (looks_like_an_option(word) ? "unknown option " : "unexpected word ") +
                    opal::in_quotes(word));
            if (option->get_multi_option_policy() == CLI::MultiOptionPolicy::Throw &&
                !seen.insert(name).second)
                throw mistake(name + " is given twice");
            if (option->get_items_expected_max() == 0) {
                if (name != word)
                    throw mistake(name + " takes no value");
                options.push_back(word);
                continue;
            }
            const std::string lacks = name + " lacks its " + option->get_type_name();
            if (name == word && next == words.size())
                throw mistake(lacks);
            if (name == word && looks_like_an_option(words[next]))
                throw mistake(lacks + ": " + opal::in_quotes(words[next]) + " is an option");
            const std::string value = name == word ? words[next++] : word.substr(name.size() + 1);
            if (opal::trimmed(value).empty())
                throw usage_error(name + " has an empty value");
            options.push_back(std::string(name).append("=").append(value));
        }
        if (program != nullptr)
            *program = words.data() + next;
        std::ranges::reverse(options);
        return options;
    }

    void refuse_overwriting() const {
        std::vector<named_file> others = inputs;
        if (program != nullptr)
            others.push_back({"the program", find_program(**program)});
        for (const named_file& output : outputs) {
            for (const named_file& other : others)
                if (opal::would_overwrite(output.path, other.path))
                    throw usage_error(output.option + " would overwrite " +
                                      opal::in_quotes(other.path) + ", the file of " +
                                      other.option + "; choose another name");
            others.push_back(output);
        }
    }

    usage_error mistake(const std::string& cause) const {
        return usage_error{cause + "; see " + parser.get_name() + " --help"};
    }

    CLI::App parser;
    std::vector<named_file> inputs;
    std::vector<named_file> outputs;
    char*** program = nullptr;
};

command_line::command_line(const std::string& name, const std::string& description)
    : state_(std::make_unique<state>(name, description)) {
    state_->parser.set_help_flag("-h,--help", "Print this help");
    state_->parser.set_version_flag("--version",
                                    "hwsplit " HWSPLIT_VERSION ", for " HWSPLIT_BASE_MPI);
    state_->parser.get_version_ptr()->description("Print the version, and the MPI");
}

command_line::~command_line() = default;

void command_line::add_flag(const char* name, bool& value, const char* help) {
    state_->parser.add_flag_callback(name, [&value] { value = true; }, help);
}

void command_line::add_number(const char* name, const char* placeholder, std::optional<int>& value,
                              int least, int most, const char* help) {
    state_->add_value(name, placeholder, help, [=, &value](const std::string& given) {
        value = decimal(name, given, least, most);
    });
}

void command_line::add_text(const char* name, const char* placeholder,
                            std::optional<std::string>& value, const char* help) {
    state_->add_value(name, placeholder, help,
                      [&value](const std::string& given) { value = given; });
}

void command_line::add_list(const char* name, const char* placeholder, std::string& value,
                            const char* help) {
    const auto append = [&value](const std::string& given) {
        value.append(value.empty() ? "" : ",").append(given);
    };
    state_->add_value(name, placeholder, help, append)->take_all();
}

void command_line::add_input_file(const char* name, std::optional<std::string>& path,
                                  const char* help) {
    state_->add_value(name, "FILE", help, [this, name, &path](const std::string& given) {
        state_->inputs.push_back({name, path.emplace(given == "-" ? "/dev/stdin" : given)});
    });
}

void command_line::add_output_file(const char* name, std::optional<std::string>& path,
                                   const char* help) {
    state_->add_value(name, "FILE", help, [this, name, &path](const std::string& given) {
        state_->outputs.push_back({name, path.emplace(given == "-" ? "/dev/stdout" : given)});
    });
}

void command_line::add_program(char**& arguments) {
    state_->program = &arguments;
}

void command_line::require(const char* name) {
    state_->parser.get_option(name)->required();
}

void command_line::exclude(const char* name, const char* other) {
    state_->parser.get_option(name)->excludes(other);
}

void command_line::set_footer(const std::string& text) {
    state_->parser.footer(text);
}

void command_line::parse(int argc, char** argv) {
    try {
        state_->parser.parse(state_->take_options({argv + 1, argv + argc}));
    } catch (const CLI::CallForHelp&) {
        std::string text = state_->parser.help();
        if (constexpr std::string_view usage = "[OPTIONS]"; state_->program != nullptr)
            text.insert(text.find(usage) + usage.size(), " -- PROGRAM [ARGUMENT...]");
        throw help_request{std::string(opal::trimmed(text)) + "\n"};
    } catch (const CLI::CallForVersion& version) {
        throw help_request{version.what() + std::string("\n")};
    } catch (const CLI::ParseError& error) {
        throw state_->mistake(opal::printable(error.what()));
    }
    if (state_->program != nullptr && **state_->program == nullptr)
        throw state_->mistake("no program is given");
    state_->refuse_overwriting();
}

} // namespace hwsplit::tool
