"""Builders turn lark's matches into syntax nodes. Each has a method for each rule of its `.lark` file."""
