"""Passbar: is this change safe to ship, and can the tests that say so be believed?"""
