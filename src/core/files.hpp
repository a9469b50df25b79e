#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace emp {

/// The file's bytes. Throws InputError if it cannot be read, or is larger than `max_mebibytes`.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_mebibytes);

/// Writes a temporary file and renames it, so that a reader never sees half of the content.
void write_file(const std::filesystem::path& path, std::string_view content);

/// The same, for content that `produce` hands over in pieces.
using Sink = std::function<void(std::string_view)>;
void write_file(const std::filesystem::path& path, const std::function<void(const Sink&)>& produce);

/// A hash of the library or program that holds this address.
std::size_t hash_of_binary(const void* address);

/// A hash of this library and of every loaded library that uses it, such as one of loss terms, with
/// the program and LibTorch's version. Games' libraries need not use it, and are then left out.
std::size_t hash_of_code();

/// Where the shipped configs and the reports' scripts are, in a build tree or an installation.
std::filesystem::path data_folder();

/// The configs and sources of the games that are compiled when they are first used.
inline std::filesystem::path shipped_games() { return data_folder() / "configs" / "games"; }

/// `EMP_CACHE_DIR`, or `emp` in the user's cache folder.
std::filesystem::path cache_folder();

}  // namespace emp
