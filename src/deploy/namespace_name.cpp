#include "deploy/namespace_name.hpp"

#include <regex>

#include <dlfcn.h>
#include <fmt/format.h>

#include "emp/core/errors.hpp"

namespace emp {
namespace {

constexpr const char* cpp_keywords =
    "alignas|alignof|and|and_eq|asm|auto|bitand|bitor|bool|break|case|catch|char|class|compl|"
    "concept|const|const_cast|consteval|constexpr|constinit|continue|contract_assert|co_await|"
    "co_return|co_yield|decltype|default|delete|do|double|dynamic_cast|else|enum|explicit|export|"
    "extern|false|float|for|friend|goto|if|inline|int|long|mutable|namespace|new|noexcept|not|"
    "not_eq|nullptr|operator|or|or_eq|private|protected|public|register|reinterpret_cast|requires|"
    "return|short|signed|sizeof|static|static_assert|static_cast|struct|switch|template|this|"
    "thread_local|throw|true|try|typedef|typeid|typename|typeof|union|unsigned|using|virtual|void|"
    "volatile|while|xor|xor_eq";

/// The namespaces, types and macros that the header or the standard headers define.
constexpr const char* taken_names =
    "emp|std|posix|main|linux|unix|assert|errno|alloca|atexit|fpclassify|isfinite|isnormal|signbit|"
    "tm|timespec|timeval|lconv|uint|ulong|ushort|va_list|FILE|NULL|W?EOF|NAN|INFINITY|BUFSIZ|EDOM|"
    "ERANGE|EINVAL|.*_t|.*__.*|[A-Z0-9_]*_(MAX|MIN)|(EMP|M|FP|FLT|DBL|HUGE|EXIT|SEEK|LC)_.*";

/// The C library's functions and variables, such as `time` and `sin`, are too many to list.
bool is_in_c_library(const std::string& name) {
  static void* const library = dlopen("libm.so.6", RTLD_LAZY);  // It brings libc with it.
  return dlsym(library, name.c_str()) != nullptr;
}

}  // namespace

void check_namespace_name(const std::string& name, const std::string& game_type) {
  const auto refuse = [&](std::string_view why) {
    throw InputError(
        fmt::format("'{:.100}' cannot name a C++ namespace: {}. Choose another --name", name, why));
  };
  const auto is = [&](const char* pattern) { return std::regex_match(name, std::regex(pattern)); };
  if (name.size() > 100 || !is("[A-Za-z][A-Za-z0-9_]*"))
    refuse("it must be a letter, and then up to 99 letters, digits and underscores");
  if (is(cpp_keywords)) refuse("it is a keyword");
  if (is(taken_names) || is_in_c_library(name)) refuse("the compiler or a library has that name");
  if (name == game_type.substr(0, game_type.find_first_of(":<")))
    refuse("the game's code has that name");
}

}  // namespace emp
