#pragma once

#include <cmath>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "pathsweep/options/settings.hpp"

// Between users' values and the types of fields.
namespace pathsweep::options {

template <class T>
inline constexpr bool kIsList = false;
template <class T>
inline constexpr bool kIsList<std::vector<T>> = true;

template <class T>
std::string expected_form() {
    if constexpr (kIsList<T>) {
        return "a list such as [a, b], each " + expected_form<typename T::value_type>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return "true or false";
    } else if constexpr (std::is_integral_v<T>) {
        return "a whole number up to " + std::to_string(std::numeric_limits<T>::max());
    } else if constexpr (std::is_floating_point_v<T>) {
        return "a finite number";
    } else {
        return "a text in quotes";
    }
}

template <class T>
Value to_value(const T& field) {
    if constexpr (kIsList<T>) {
        Value::List list;
        for (const auto& element : field) list.push_back(to_value(element));
        return {list};
    } else if constexpr (std::is_same_v<T, Value>) {
        return field;
    } else if constexpr (std::is_same_v<T, int>) {
        return {std::int64_t{field}};
    } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
        return {field.string()};
    } else {
        return {field};
    }
}

inline std::optional<double> to_number(const Value& value) {
    if (const auto* whole = std::get_if<std::int64_t>(&value.data)) {
        return static_cast<double>(*whole);
    }
    const auto* real = std::get_if<double>(&value.data);
    return real != nullptr && std::isfinite(*real) ? std::optional(*real) : std::nullopt;
}

template <class T>
std::optional<T> convert(const Setting& setting) {
    const auto& data = setting.value.data;
    if constexpr (kIsList<T>) {
        std::vector<Setting> elements{setting};
        if (const auto* list = std::get_if<Value::List>(&data)) {
            elements.clear();
            for (const Value& value : *list) elements.push_back({.value = value});
        }
        T fields;
        for (const Setting& element : elements) {
            const auto field = convert<typename T::value_type>(element);
            if (!field) return std::nullopt;
            fields.push_back(*field);
        }
        return fields;
    } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
        const auto text = convert<std::string>(setting);
        if (!text) return std::nullopt;
        return text->empty() ? T() : (setting.directory / *text).lexically_normal();
    } else if constexpr (std::is_same_v<T, Value>) {
        return setting.value;
    } else if constexpr (std::is_same_v<T, double>) {
        return to_number(setting.value);
    } else if constexpr (std::is_same_v<T, int>) {
        const auto wide = convert<std::int64_t>(setting);
        if (!wide || static_cast<int>(*wide) != *wide) return std::nullopt;
        return static_cast<int>(*wide);
    } else {
        if constexpr (std::is_same_v<T, std::string>) {
            if (setting.spelling) return setting.spelling;
        }
        const auto* exact = std::get_if<T>(&data);
        return exact != nullptr ? std::optional(*exact) : std::nullopt;
    }
}

}  // namespace pathsweep::options
