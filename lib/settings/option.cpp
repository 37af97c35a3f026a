#include "settings/option.hpp"

namespace terrabake {
namespace {

/// `offer` is what stands for the value in the help, such as FILE|none|auto.
bool is_offered_word(const std::string& offer, Text text) {
    return (offer + '|').find('|' + lower_case(text) + '|') != std::string::npos && text.find('|') == std::string::npos;
}

} // namespace

Option& Option::within(double least, double most) {
    constexpr double widest_shown = 100;
    range = {least, most};
    help += most - least <= widest_shown && !value.starts_with("RRGGBB") ? fmt::format(", {} to {}", least, most) : "";
    return *this;
}

Option& Option::length() {
    is_length = true;
    return *this;
}

Option& Option::with_default(Text text) {
    otherwise = otherwise.empty() ? text.substr(0, text.find(' ')) : otherwise;
    sample = !sample.empty() || otherwise.empty() ? sample : form == Form::number ? otherwise : '"' + otherwise + '"';
    return *this;
}

bool is_word_for_path(const Option& option, Text text) {
    return is_offered_word(option.value, text);
}

Option& Section::repeated(const About& about, Form form, const std::function<void(Text flag, const Texts&)>& take,
                          const std::function<Texts()>& give) const {
    const std::string bare = about.flag;
    const std::string flag = "--" + bare;
    Option& option = options.emplace_back(Option{.section = name,
                                                 .key = bare.substr(bare.starts_with(name + '-') ? name.size() + 1 : 0),
                                                 .flag = flag,
                                                 .value = about.value,
                                                 .help = about.help,
                                                 .sample = form == Form::toggle ? "true" : about.sample,
                                                 .otherwise = about.otherwise,
                                                 .form = form,
                                                 .affects = affects,
                                                 .repeats = true,
                                                 .set = [flag, take](const Texts& texts) { take(flag, texts); },
                                                 .get = give});
    return option.with_default(form == Form::toggle ? "" : fmt::format("{}", fmt::join(give(), ",")));
}

Option& Section::custom(const About& about, Form form, const std::function<void(Text flag, Text text)>& take,
                        const std::function<std::string()>& give) const {
    const auto take_last = [take, offer = std::string(form == Form::path ? about.value : "")](Text flag,
                                                                                              const Texts& texts) {
        take(flag, is_offered_word(offer, texts.back()) ? lower_case(texts.back()) : texts.back());
    };
    Option& option = repeated(about, form, take_last, [give] { return give().empty() ? Texts() : Texts{give()}; });
    option.repeats = false;
    return option;
}

} // namespace terrabake
